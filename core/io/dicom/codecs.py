"""pydicom decoder plugins over imagecodecs, whose libraries neither hang nor abort on a damaged stream."""

from typing import Any

import imagecodecs
import numpy as np
from pydicom import uid
from pydicom.pixels import get_decoder
from pydicom.pixels.decoders.base import DecodeRunner

from core.base.errors import UserError

PLUGIN = "imagecodecs"
_JPEG = (uid.JPEGBaseline8Bit, uid.JPEGExtended12Bit, uid.JPEGLossless, uid.JPEGLosslessSV1)
SYNTAXES = (
    *_JPEG,
    *(uid.JPEGLSLossless, uid.JPEGLSNearLossless, uid.RLELossless),
    *(uid.JPEG2000Lossless, uid.JPEG2000, uid.HTJ2KLossless, uid.HTJ2KLosslessRPCL, uid.HTJ2K),
)
DECODER_DEPENDENCIES = dict.fromkeys(SYNTAXES, (PLUGIN,))
_END_OF_IMAGE = b"\xff\xd9"


def is_available(syntax: str) -> bool:
    return syntax in SYNTAXES


def decode_frame(encoded: bytes, runner: DecodeRunner) -> bytearray:
    syntax, dtype = runner.transfer_syntax, runner.pixel_dtype
    shape = (runner.rows, runner.columns, runner.samples_per_pixel)
    # A stream that claims more pixels than the header fails on this buffer, before any are decoded.
    room: Any = bytearray(int(np.prod(shape)) * max(2, dtype.itemsize))
    if syntax == uid.RLELossless:
        runner.set_option("planar_configuration", 1)
        return bytearray(imagecodecs.dicomrle_decode(encoded, dtype, out=room))
    if _END_OF_IMAGE not in encoded[-64:] and _END_OF_IMAGE not in encoded.rstrip(b"\0")[-64:]:
        raise UserError("the compressed stream has no end")
    if syntax in _JPEG:
        # The components stay as they are: the DICOM header says what they mean, and pydicom converts them.
        space = "RGB" if runner.samples_per_pixel == 3 else None
        pixels = imagecodecs.jpeg8_decode(encoded, colorspace=space, outcolorspace=space, out=room)
    elif syntax in uid.JPEGLSTransferSyntaxes:
        pixels = imagecodecs.jpegls_decode(encoded, out=room)
    else:
        pixels = imagecodecs.jpeg2k_decode(encoded, out=room)
    if pixels.shape == (shape[2], *shape[:2]) != shape:
        pixels = np.moveaxis(pixels, 0, -1)
    if np.atleast_3d(pixels).shape != shape:
        raise UserError("the compressed stream is not the size that the header gives")
    runner.set_option("planar_configuration", 0)
    return bytearray(np.ascontiguousarray(pixels, dtype))


for _syntax in SYNTAXES:
    get_decoder(_syntax).add_plugin(PLUGIN, (__name__, decode_frame.__name__))
