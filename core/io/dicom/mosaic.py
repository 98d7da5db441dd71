"""Siemens mosaics: a whole volume tiled into one image, with its layout in a private header."""

import math
import warnings

import numpy as np

from core.base.errors import UserError
from core.io.dicom.fields import Fields
from core.io.dicom.instances import Frame

with warnings.catch_warnings(action="ignore"):  # It calls itself experimental on import.
    from nibabel.nicom import csareader

_MAX_TILES = 4096


def tiles_of(frame: Frame, fields: Fields) -> list[Frame]:
    private = csareader.get_csa_header(fields.as_dataset(), "image")
    count = private and csareader.get_n_mosaic(private)
    normal = csareader.get_slice_normal(private) if count else None
    step = frame.slice_spacing or frame.thickness
    if not (count and normal is not None and step and frame.position and frame.orientation and frame.spacing):
        raise UserError("is a Siemens mosaic without the private header that gives the order of its slices")
    across = math.isqrt(count - 1) + 1
    whole = np.array(frame.kind.shape)
    if count > _MAX_TILES or (whole % across).any():
        raise UserError(f"claims a mosaic of {count} slices, which does not fit its size")
    rows, columns = (whole // across).tolist()
    # The header places the corner of the whole mosaic, as if it were one slice centred on the first.
    down, right = (whole - (rows, columns)) / 2 * frame.spacing
    along_row, along_column = np.reshape(frame.orientation, (2, 3))
    first = frame.position + right * along_row + down * along_column
    return [
        frame._replace(
            kind=frame.kind._replace(shape=(rows, columns)),
            position=tuple((first + tile * step * normal).tolist()),
            corner=(tile // across * rows, tile % across * columns),
        )
        for tile in range(count)
    ]
