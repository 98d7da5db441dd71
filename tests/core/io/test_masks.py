import highdicom
import nibabel
import numpy as np
import pydicom
import pytest
from PIL import Image
from pydicom import uid

from core.base.errors import UserError
from core.imaging.volume import Mask
from core.io.masks import read_mask, write_mask
from core.io.reading import read_scan, read_source
from core.io.sources import find_sources
from tests.core.io.made_files import (
    dicom_header,
    item,
    noise,
    ramp,
    save_dicom,
    write_nifti,
    write_picture,
    write_series,
)

DISC = np.hypot(*np.ogrid[-20:28, -30:18]) < 11
CORNER = np.pad(np.ones((8, 8), bool), ((36, 4), (4, 36)))
LABELS = np.zeros((4, 7, 9), np.uint8)
LABELS[1, 1:4, 2:5], LABELS[3, 5, 1:8] = 1, 4


@pytest.fixture
def picture(tmp_path):
    return read_scan(write_picture(tmp_path / "image.png", noise(0)))


@pytest.fixture
def series(tmp_path):
    write_series(tmp_path / "series", ramp(4, 7, 9))
    return read_scan(tmp_path / "series")


def coloured(region, colour):
    return (region[..., None] * np.array(colour)).astype(np.uint8)


@pytest.mark.parametrize(
    "saved",
    [
        DISC,
        DISC.astype(np.uint8),
        DISC * np.uint8(255),
        ~DISC * np.uint8(255),
        DISC * np.uint16(65535),
        coloured(DISC, (255, 255, 255)),
        coloured(DISC, (255, 0, 0)),
        coloured(DISC, (1, 1, 1)),
        coloured(DISC, (0, 200, 0, 128)),
        coloured(DISC, (0, 0, 0, 255)),
        coloured(DISC, (253, 231, 36)) + coloured(~DISC, (68, 1, 84)),
    ],
)
def test_a_mask_as_people_save_it(tmp_path, picture, saved):
    assert np.array_equal(read_mask(write_picture(tmp_path / "m.png", saved), picture).voxels[0], DISC)


def test_a_jpeg_mask_loses_its_ringing(tmp_path, picture):
    path = write_picture(tmp_path / "m.jpg", DISC * np.uint8(255))
    assert np.array_equal(read_mask(path, picture).voxels[0], DISC)


def test_labels_keep_their_numbers_and_colours_stay_apart(tmp_path, picture):
    labels = (DISC * 2 + CORNER * 4).astype(np.uint8)
    indexed = Image.fromarray(labels)
    indexed.putpalette([0, 0, 0, 9, 0, 0, 255, 0, 0, 0, 9, 0, 0, 0, 255])
    indexed.save(tmp_path / "indexed.png")
    for path in (write_picture(tmp_path / "m.png", labels), tmp_path / "indexed.png"):
        assert np.array_equal(read_mask(path, picture).voxels[0], labels)
    path = write_picture(tmp_path / "c.png", coloured(DISC, (255, 0, 0)) + coloured(CORNER, (0, 255, 0)))
    assert np.array_equal(read_mask(path, picture).voxels[0], labels // 2)


@pytest.mark.parametrize(
    ("pixels", "cause"), [(noise(1), "looks like a scan"), (DISC[:40], "48 × 40 and its")]
)
def test_a_wrong_mask_says_why(tmp_path, picture, pixels, cause):
    with pytest.raises(UserError, match=rf"m\.png: .*{cause}"):
        read_mask(write_picture(tmp_path / "m.png", pixels), picture)


def test_a_mask_on_a_finer_flipped_grid_is_aligned_in_the_patient(tmp_path, series):
    fine = LABELS.repeat(3, axis=2)[:, :, ::-1].T
    affine = nibabel.affines.from_matvec(np.diag([0.25, -0.5, 2]), (-6.25, 0, 0))
    assert np.array_equal(read_mask(write_nifti(tmp_path / "m.nii", fine, affine), series).voxels, LABELS)


def test_a_mask_elsewhere_in_the_patient_says_so(tmp_path, series):
    path = write_nifti(tmp_path / "m.nii", LABELS.T, nibabel.affines.from_matvec(np.eye(3), (0, 0, 500)))
    with pytest.raises(UserError, match=r"m\.nii: the mask does not overlap"):
        read_mask(path, series)


@pytest.mark.parametrize("name", ["m.png", "m.nii.gz", "m.dcm"])
def test_a_saved_mask_comes_back_and_only_a_seg_holds_identity(tmp_path, series, name):
    path = tmp_path / name
    write_mask(path, Mask(LABELS, series.volume.geometry), series)
    assert np.array_equal(read_mask(path, series).voxels, LABELS)
    with nibabel.openers.Opener(path) as stream:
        assert (b"Surname" in stream.read()) == (name == "m.dcm")


@pytest.mark.filterwarnings("ignore:The string")
@pytest.mark.parametrize(
    "folder", ["brain-t1", "mosaic/sag", "enhanced-philips", "enhanced-siemens", "rtstruct/image"]
)
def test_a_seg_of_a_real_series_comes_back(data, tmp_path, folder):
    scan = read_source(find_sources(data / "dicom" / folder).sources[0])
    mask = Mask.empty_like(scan.volume)
    mask.voxels[2:6, 3:10, 5:14] = LABELS
    write_mask(tmp_path / "m.dcm", mask, scan)
    assert np.array_equal(read_mask(tmp_path / "m.dcm", scan).voxels, mask.voxels)


@pytest.mark.parametrize("name", ["m.png", "m.nii", "m.dcm"])
@pytest.mark.parametrize(
    "positions",
    [
        [(0, 0, 0), (0, 0, 2), (0, 0, 6)],
        [(0, n, 2 * n) for n in range(4)],
        [(0, 0, 0), (0, 0, 2), (0, 0, 5.5)],
    ],
    ids=["gap", "tilt", "uneven"],
)
def test_a_mask_comes_back_on_an_irregular_series(tmp_path, positions, name):
    write_series(tmp_path / "series", ramp(len(positions), 7, 9), positions)
    scan = read_scan(tmp_path / "series")
    write_mask(tmp_path / name, Mask(LABELS, scan.volume.geometry), scan)
    assert np.array_equal(read_mask(tmp_path / name, scan).voxels, LABELS)


def test_highdicom_finds_our_seg_on_its_source_slices(tmp_path, series):
    write_mask(tmp_path / "m.dcm", Mask(LABELS, series.volume.geometry), series)
    sources = [pydicom.dcmread(file).SOPInstanceUID for file in series.files]
    seg = highdicom.seg.segread(tmp_path / "m.dcm")
    found = seg.get_pixels_by_source_instance(sources, combine_segments=True)
    assert np.array_equal(found, np.minimum(LABELS, 2)) and seg.StudyInstanceUID == "1.2.3"


def test_a_source_file_is_never_overwritten(tmp_path, picture):
    with pytest.raises(UserError, match="never overwritten"):
        write_mask(tmp_path / "image.png", Mask.empty_like(picture.volume), picture)


def test_a_contour_inside_another_is_a_hole(tmp_path, series):
    def square(low, high):
        corners = [(low, low), (low, high), (high, high), (high, low)]
        points = [value for row, column in corners for value in (0.75 * column, 0.5 * row, 4)]
        return item(ContourGeometricType="CLOSED_PLANAR", ContourData=points)

    contours = item(ReferencedROINumber=7, ContourSequence=square(0.5, 5.5) + square(2.5, 3.5))
    tags = {"SOPClassUID": uid.RTStructureSetStorage, "PixelData": None, "ROIContourSequence": contours}
    expected = np.zeros_like(LABELS)
    expected[2, 1:6, 1:6], expected[2, 3, 3] = 1, 0
    assert np.array_equal(
        read_mask(save_dicom(tmp_path / "rs", dicom_header(LABELS, **tags)), series).voxels, expected
    )


def test_the_ibsi_rtstruct_gives_the_published_mask(data):
    scan = read_scan(data / "dicom/rtstruct/image")
    ours = read_mask(data / "dicom/rtstruct/mask", scan).voxels > 0
    published = read_mask(data / "dicom/expected/rtstruct-mask.nii.gz", scan).voxels > 0
    assert np.array_equal(ours, published)


def test_a_seg_whose_frames_end_inside_a_byte(data):
    scan = read_scan(data / "dicom/seg/image")
    seg = pydicom.dcmread(data / "dicom/seg/mask/mask.dcm")
    frames = np.unpackbits(np.frombuffer(seg.PixelData, np.uint8), bitorder="little")
    frames = frames[: seg.NumberOfFrames * seg.Rows * seg.Columns].reshape(-1, seg.Rows, seg.Columns)
    heights = [
        each.PlanePositionSequence[0].ImagePositionPatient[2] for each in seg.PerFrameFunctionalGroupsSequence
    ]
    assert np.array_equal(read_mask(data / "dicom/seg/mask", scan).voxels, frames[np.argsort(heights)])
