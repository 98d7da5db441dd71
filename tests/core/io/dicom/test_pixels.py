from pathlib import Path

import imagecodecs
import numpy as np
import pydicom
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydicom import uid
from pydicom.encaps import encapsulate
from pydicom.pixels import apply_color_lut, apply_modality_lut
from pydicom.pixels.encoders import RLELosslessEncoder

from core.base.errors import UserError
from core.io.reading import read_scan
from core.io.sources import find_sources
from tests.core.io.made_files import dicom_header, ramp, save_dicom, write_series

PYDICOM_DATA = Path(pydicom.__file__).parent / "data"
PYDICOM_FILES = sorted([*PYDICOM_DATA.glob("test_files/*.dcm"), *PYDICOM_DATA.glob("charset_files/*.dcm")])
SMOOTH = np.add.outer(np.arange(32) * 70, np.arange(40) * 40).astype(np.uint16)


def rle(pixels):
    return RLELosslessEncoder.encode(dicom_header(pixels), encoding_plugin="pydicom")


ENCODERS = {
    uid.RLELossless: rle,
    uid.JPEGExtended12Bit: lambda pixels: imagecodecs.jpeg8_encode(pixels, 100, bitspersample=12),
    uid.JPEGLosslessSV1: lambda pixels: imagecodecs.jpeg8_encode(pixels, lossless=True, bitspersample=16),
    uid.JPEGLSLossless: imagecodecs.jpegls_encode,
    uid.JPEG2000Lossless: lambda pixels: imagecodecs.jpeg2k_encode(pixels, 0, codecformat="J2K"),
}


def compressed(path, pixels, syntax, stream):
    dataset = dicom_header(pixels, PixelData=encapsulate([bytes(stream)]))
    dataset.file_meta.TransferSyntaxUID = syntax
    return save_dicom(path, dataset)


@pytest.mark.parametrize("syntax", ENCODERS)
def test_compressed_pixels_come_back(tmp_path, syntax):
    path = compressed(tmp_path / "x", SMOOTH, syntax, ENCODERS[syntax](SMOOTH))
    error = np.abs(read_scan(path).volume.voxels[0] - SMOOTH.astype(int)).max()
    assert error <= (2 if syntax == uid.JPEGExtended12Bit else 0)


@pytest.mark.parametrize("syntax", ENCODERS)
def test_half_a_compressed_stream_is_refused(tmp_path, syntax):
    stream = ENCODERS[syntax](SMOOTH)
    with pytest.raises(UserError, match=r"half\.dcm: "):
        read_scan(compressed(tmp_path / "half.dcm", SMOOTH, syntax, stream[: len(stream) // 2]))


@pytest.mark.parametrize("syntax", [uid.JPEGLosslessSV1, uid.JPEGLSLossless])
def test_a_compressed_stream_of_fewer_bits_keeps_its_signs(tmp_path, syntax):
    values = SMOOTH.astype(np.int16) - 2000
    stream = ENCODERS[syntax](values.view(np.uint16) & 0xFFF)
    dataset = dicom_header(values, PixelData=encapsulate([stream]), BitsStored=12, HighBit=11)
    dataset.file_meta.TransferSyntaxUID = syntax
    assert np.array_equal(read_scan(save_dicom(tmp_path / "x", dataset)).volume.voxels[0], values)


def test_signed_pixels_ignore_the_bits_above_the_stored_ones(tmp_path):
    stored = np.array([[0x0FFF, 0xA001, 0x0800, 0x07FF]], np.uint16).view(np.int16)
    path = save_dicom(tmp_path / "x", dicom_header(stored, BitsStored=12, HighBit=11))
    assert read_scan(path).volume.voxels.tolist() == [[[-1, 1, -2048, 2047]]]


def test_each_slice_has_its_own_rescale(tmp_path):
    slopes, voxels = (1, 0.25, 300), ramp(3, 4, 4)
    write_series(tmp_path, voxels, each=lambda n: {"RescaleSlope": slopes[n], "RescaleIntercept": -1024})
    assert np.array_equal(read_scan(tmp_path).volume.voxels, voxels * np.reshape(slopes, (3, 1, 1)) - 1024)


def test_monochrome1_keeps_its_values_and_the_files_window(tmp_path):
    tags = {"PhotometricInterpretation": "MONOCHROME1", "WindowCenter": (2048, 9), "WindowWidth": (4096, 9)}
    scan = read_scan(save_dicom(tmp_path / "x", dicom_header(SMOOTH, **tags)))
    # The first worked example of PS3.3 C.11.2.1.2.
    assert scan.header.window == (0, 4095)
    assert scan.header.inverted and np.array_equal(scan.volume.voxels[0], SMOOTH)


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        ({"Rows": 65535, "Columns": 65535}, "over the limit"),
        ({"NumberOfFrames": 2**31 - 1}, "over the limit"),
        ({"Rows": 4000, "Columns": 4000}, "holds only"),
        ({"ImageOrientationPatient": (1, 0, 0, 1, 0, 0)}, "right angles"),
    ],
)
def test_an_absurd_header_is_refused_from_the_header_alone(tmp_path, tags, cause):
    (problem,) = find_sources(save_dicom(tmp_path / "x", dicom_header(SMOOTH, **tags))).problems
    assert cause in problem


def values_by_pydicom(path):
    """With any decoder but ours. None where pydicom has no values either."""
    try:
        dataset = pydicom.dcmread(path, force=True)
        syntax = dataset.file_meta.TransferSyntaxUID
        others = set(pydicom.pixels.get_decoder(syntax).available_plugins) - {"imagecodecs"}
        dataset.pixel_array_options(decoding_plugin=min(others) if syntax.is_compressed else "")
        pixels = dataset.pixel_array
    except Exception:
        return None
    if dataset.PhotometricInterpretation == "PALETTE COLOR":
        pixels = apply_color_lut(pixels, dataset)
    if not dataset.PhotometricInterpretation.startswith("MONO"):
        pixels = pixels @ [0.299, 0.587, 0.114]
    return apply_modality_lut(pixels, dataset) * float(dataset.get("DoseGridScaling", 1))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("path", PYDICOM_FILES, ids=lambda path: path.name)
def test_pydicoms_files_open_with_its_values_or_give_a_reason(path):
    expected = values_by_pydicom(path)
    try:
        scan = read_scan(path)
    except UserError as error:
        assert str(error).startswith(f"{path}: ") and "\n" not in str(error)
        assert expected is None or "outlines" in str(error)
        return
    if expected is not None:
        ours = np.concatenate([volume.voxels.ravel() for volume in scan.volumes])
        assert np.allclose(ours, expected.ravel(), rtol=1e-6, atol=0 if ours.dtype.kind == "f" else 0.51)


def test_pydicoms_dicomdir_lists_every_image():
    folder = PYDICOM_DATA / "test_files" / "dicomdirtests"
    listed = {
        folder.joinpath(*each.ReferencedFileID)
        for each in pydicom.dcmread(folder / "DICOMDIR").DirectoryRecordSequence
        if "ReferencedFileID" in each
    }
    assert len(listed) == 31
    assert listed <= {file for source in find_sources(folder / "DICOMDIR").sources for file in source.files}


@settings(max_examples=150)
@given(
    st.sampled_from(["MR_small.dcm", "MR_small_RLE.dcm", "MR_small_jp2klossless.dcm", "rtdose.dcm"]),
    st.integers(0, 2**32 - 1),
)
def test_damage_gives_an_image_or_a_reason(tmp_path_factory, name, seed):
    random = np.random.default_rng(seed)
    content = np.fromfile(PYDICOM_DATA / "test_files" / name, np.uint8)
    content[random.integers(132, 1700, 4)] = random.integers(0, 256, 4)
    path = tmp_path_factory.getbasetemp() / "damaged.dcm"
    content.tofile(path)
    try:
        assert np.isfinite(read_scan(path).volume.voxels).all()
    except UserError as error:
        assert str(error).startswith(f"{path}: ")
