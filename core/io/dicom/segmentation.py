"""Writing a mask as a DICOM SEG that belongs to the study of its series."""

import warnings
from importlib.metadata import version
from pathlib import Path

import highdicom
import numpy as np
from pydicom.dataset import Dataset
from pydicom.sr.coding import Code

from core.base.errors import UserError
from core.base.files import replacing
from core.base.progress import checkpoint
from core.imaging.scan import Scan
from core.imaging.volume import Mask
from core.io.dicom.fields import parse
from core.io.dicom.outlines import NUMBERED_LABEL
from core.io.dicom.series import Stack
from core.io.reading import source_of

_ALTERED_STRUCTURE = Code("49755003", "SCT", "Morphologically Altered Structure")
_LESION = Code("52988006", "SCT", "Lesion")
_SERIES_NUMBER = 9000
# highdicom needs these to be there, and anonymisers remove them.
_MAY_BE_BLANK = (
    *("PatientID", "PatientName", "PatientBirthDate", "PatientSex", "AccessionNumber"),
    *("StudyID", "StudyDate", "StudyTime"),
)
_LINKS = ("StudyInstanceUID", "SeriesInstanceUID", "SOPInstanceUID", "SOPClassUID", "FrameOfReferenceUID")


# Its remark on a name with one part prints that name.
warnings.filterwarnings("ignore", module="highdicom")


def write_segmentation(path: Path, mask: Mask, scan: Scan) -> None:
    geometry = mask.geometry
    if not (scan.is_dicom and geometry.has_orientation and geometry.has_spacing):
        raise UserError("a DICOM SEG needs a DICOM series with positions; save this mask as .nii.gz or .png")
    labels = np.unique(mask.voxels[mask.voxels != 0])
    if not labels.size:
        raise UserError("the mask is empty, and a DICOM SEG must outline something")
    stack = source_of(scan).content
    assert isinstance(stack, Stack)
    numbering = np.zeros(int(labels[-1]) + 1, mask.voxels.dtype)
    numbering[labels] = np.arange(1, len(labels) + 1)
    _, down, right = geometry.directions.T
    thickness = abs(np.cross(right, down) @ geometry.index_to_patient[:3, 0])
    corners = geometry.to_patient([(index, 0, 0) for index in range(len(mask.voxels))])
    measures = highdicom.PixelMeasuresSequence(geometry.steps[1:].tolist(), thickness, thickness)
    orientation = highdicom.PlaneOrientationSequence("PATIENT", [*right, *down])
    sources, further = _source_headers(stack), None
    if shared := sources[0].get("SharedFunctionalGroupsSequence"):
        # highdicom takes one enhanced file, and looks for these only among its shared groups.
        sources, further = sources[:1], sources[1:] or None
        shared[0].setdefault("PixelMeasuresSequence", measures)
        shared[0].setdefault("PlaneOrientationSequence", orientation)
    try:
        segmentation = highdicom.seg.Segmentation(
            source_images=sources,
            further_source_images=further,
            pixel_array=numbering[mask.voxels],
            segmentation_type="BINARY",
            segment_descriptions=[
                highdicom.seg.SegmentDescription(
                    number, NUMBERED_LABEL.format(label), _ALTERED_STRUCTURE, _LESION, "MANUAL"
                )
                for number, label in enumerate(labels, start=1)
            ],
            series_instance_uid=highdicom.UID(),
            series_number=_SERIES_NUMBER,
            series_description="Outline",
            sop_instance_uid=highdicom.UID(),
            instance_number=1,
            manufacturer="Cortexture",
            manufacturer_model_name="Cortexture",
            software_versions=version("cortexture"),
            device_serial_number="0",
            content_label="OUTLINE",
            pixel_measures=measures,
            plane_orientation=orientation,
            plane_positions=[
                highdicom.PlanePositionSequence("PATIENT", corner.tolist()) for corner in corners
            ],
        )
    except (ValueError, AttributeError, TypeError, RuntimeError) as error:
        raise UserError(
            f"the series' headers do not allow a DICOM SEG ({error}); save the mask as .nii.gz"
        ) from error
    with replacing(path) as scratch:
        segmentation.save_as(scratch)


def _source_headers(stack: Stack) -> list[Dataset]:
    """Of the first volume's files, in the order of its slices."""
    files = dict.fromkeys(frame.file for (volume, _), frame in stack.slots.items() if volume == 0)
    headers = []
    for file in files:
        checkpoint()
        with file.location.open() as stream:
            header = parse(stream).fields.as_dataset()
            if absent := [keyword for keyword in _LINKS if not header.get(keyword)]:
                raise UserError(f"has no {absent[0]}, which a DICOM SEG must refer to")
        for keyword in _MAY_BE_BLANK:
            header.setdefault(keyword, "")
        headers.append(header)
    return headers
