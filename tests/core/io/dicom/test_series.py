import shutil
import zipfile

import numpy as np
import pytest
from pydicom import uid

from core.base.errors import UserError
from core.io.reading import read_preview, read_scan, read_source, read_tags
from core.io.sources import find_sources
from tests.core.io.made_files import dicom_header, item, ramp, save_dicom, write_series

VOXELS = ramp(5, 6, 8)


def test_slices_follow_their_positions_and_keep_their_geometry(tmp_path):
    write_series(tmp_path, VOXELS, [(10, 20, 30 + 2.5 * n) for n in range(5)])
    volume = read_scan(tmp_path).volume
    assert np.array_equal(volume.voxels, VOXELS)
    # PS3.3 10.7.1.3: the first value of Pixel Spacing is from row to row.
    assert np.allclose(volume.geometry.to_patient((4, 2, 4)), (13, 21, 40))


def test_a_series_is_found_at_any_depth_among_other_files(tmp_path):
    files = write_series(tmp_path / "é" / "患者" / "a", VOXELS)
    (tmp_path / "b").mkdir()
    files[1].rename(tmp_path / "b" / "1.2.840.77")
    files[2].write_bytes(files[2].read_bytes()[132:])
    shutil.copy(files[3], tmp_path / "copy.dcm")
    (tmp_path / "autorun.inf").write_text("[autorun]")
    (tmp_path / "._IM001").write_bytes(bytes(100))
    scan = read_scan(tmp_path)
    assert np.array_equal(scan.volume.voxels, VOXELS)
    assert (len(scan.volumes), scan.problems) == (1, ())


def test_a_file_with_no_preamble_and_no_meta_group_opens(tmp_path):
    dataset = dicom_header(VOXELS[0])
    del dataset.file_meta
    dataset.save_as(tmp_path / "bare", implicit_vr=True, little_endian=True)
    assert np.array_equal(read_scan(tmp_path).volume.voxels[0], VOXELS[0])


def test_a_zip_and_a_dicomdir_give_the_same_series(tmp_path):
    files = write_series(tmp_path / "cd" / "A", VOXELS)
    (tmp_path / "cd" / "DICOMDIR").write_bytes(b"")
    with zipfile.ZipFile(tmp_path / "study.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files:
            archive.write(file, f"x/{file.name}")
    for path in ("study.zip", "cd/DICOMDIR"):
        assert np.array_equal(read_scan(tmp_path / path).volume.voxels, VOXELS)


@pytest.mark.parametrize(
    ("voxels", "tags", "word"),
    [
        (VOXELS, {"ImageOrientationPatient": (1, 0, 0, 0, 0.8, 0.6)}, "part"),
        (ramp(5, 4, 4), {}, "4 × 4"),
        (VOXELS, {"EchoTime": 90}, "TE 90"),
        (VOXELS, {"ImageType": ["ORIGINAL", "PRIMARY", "P"]}, "p"),
    ],
)
def test_a_series_is_split_by_orientation_size_echo_and_type(tmp_path, voxels, tags, word):
    write_series(tmp_path, VOXELS)
    write_series(tmp_path, voxels, name="other", **tags)
    first, second = find_sources(tmp_path).sources
    assert first.name != second.name and first.series != second.series
    assert word in first.name + second.name
    assert [each.shape[0] for each in (first, second)] == [5, 5]
    with pytest.raises(UserError, match="holds 2 images or series"):
        read_scan(tmp_path)


def test_repeated_positions_make_a_fourth_axis_even_with_one_lost(tmp_path):
    for time in range(3):
        files = write_series(tmp_path, VOXELS + 1000 * time, name=f"t{9 - time}", AcquisitionNumber=time + 1)
        if time == 1:
            files[2].unlink()
    scan = read_scan(tmp_path)
    assert [volume.voxels[2, 0, 0] for volume in scan.volumes] == [97, 0, 2097]
    assert np.array_equal(scan.volumes[2].voxels, VOXELS + 2000)


def test_one_slice_sent_again_leaves_the_first_volume_whole(tmp_path):
    write_series(tmp_path, VOXELS)
    write_series(tmp_path, VOXELS[4:], [(0, 0, 8)], name="again", InstanceNumber=6)
    scan = read_scan(tmp_path)
    assert np.array_equal(scan.volume.voxels, VOXELS) and not scan.missing


def test_a_missing_slice_is_a_gap_and_moves_no_other(tmp_path):
    write_series(tmp_path, VOXELS)[3].unlink()
    scan = read_scan(tmp_path)
    assert scan.missing == {3} and not scan.volume.voxels[3].any()
    assert np.array_equal(scan.volume.voxels[4], VOXELS[4])
    assert "1 slice is missing" in scan.notes[0]


def test_a_tilted_gantry_gives_a_sheared_grid(tmp_path):
    cos, sin = np.cos(np.radians(1.5)), np.sin(np.radians(1.5))
    write_series(tmp_path, VOXELS, ImageOrientationPatient=(1, 0, 0, 0, cos, sin))
    geometry = read_scan(tmp_path).volume.geometry
    assert np.allclose(geometry.to_patient((4, 4, 0)), (0, 2 * cos, 8 + 2 * sin))


def test_uneven_slices_keep_their_true_heights(tmp_path):
    heights = np.array([0, 1, 2, 3, 5.5, 8])
    voxels = np.broadcast_to(100 * heights[:, None, None], (6, 4, 4)).astype(np.uint16)
    write_series(tmp_path, voxels, [(0, 0, z) for z in heights])
    scan = read_scan(tmp_path)
    found = scan.volume.geometry.to_patient([(n, 0, 0) for n in range(scan.volume.depth())])[:, 2]
    assert np.allclose(scan.volume.voxels[:, 0, 0], 100 * found) and found[-1] == 8
    assert "interpolated" in scan.notes[0]


@pytest.mark.parametrize("kept", [0, 100, 200, 500, -20])
def test_a_truncated_file_is_named_and_the_rest_opens(tmp_path, kept):
    broken = write_series(tmp_path, VOXELS)[1]
    broken.write_bytes(broken.read_bytes()[:kept])
    scan = read_scan(tmp_path)
    assert scan.missing == {1} and np.array_equal(scan.volume.voxels[2:], VOXELS[2:])
    assert len(scan.problems) == 1 and scan.problems[0].startswith(f"{broken}: ")


def test_an_enhanced_file_has_a_place_and_a_rescale_a_frame(tmp_path):
    order = [3, 0, 4, 1, 2]
    frames = [
        item(
            PlanePositionSequence=item(ImagePositionPatient=[0, 0, 3 * n]),
            PixelValueTransformationSequence=item(RescaleSlope=n + 1, RescaleIntercept=-n),
        )[0]
        for n in order
    ]
    dataset = dicom_header(
        VOXELS[order],
        **dict.fromkeys(["ImageOrientationPatient", "ImagePositionPatient", "PixelSpacing"]),
        SOPClassUID=uid.EnhancedMRImageStorage,
        NumberOfFrames=5,
        PerFrameFunctionalGroupsSequence=frames,
        SharedFunctionalGroupsSequence=item(
            PlaneOrientationSequence=item(ImageOrientationPatient=[1, 0, 0, 0, 1, 0]),
            PixelMeasuresSequence=item(PixelSpacing=[1, 2]),
        ),
    )
    volume = read_scan(save_dicom(tmp_path / "x", dataset)).volume
    n = np.arange(5)[:, None, None]
    assert np.array_equal(volume.voxels, VOXELS * (n + 1) - n)
    assert np.allclose(volume.geometry.steps, (3, 1, 2))


def test_no_pixel_spacing_means_pixels(tmp_path):
    write_series(tmp_path, VOXELS, PixelSpacing=None)
    assert read_scan(tmp_path).volume.geometry.unit == "px"


def test_the_preview_needs_one_file_and_lies_where_that_slice_does(tmp_path):
    files = write_series(tmp_path, VOXELS)
    (source,) = find_sources(tmp_path).sources
    whole = read_source(source).volume.slice(2)
    for file in files[:2] + files[3:]:
        file.unlink()
    preview = read_preview(source).volume.slice(0)
    assert np.array_equal(preview.pixels, whole.pixels) and preview.geometry.matches(whole.geometry)


def test_tags_are_the_slices_own_and_flag_identity(tmp_path):
    write_series(tmp_path, VOXELS, StudyDate="20200102", InstitutionName="Clinic", PatientAge="044Y")
    tags = {tag.name: tag for tag in read_tags(read_scan(tmp_path), 4)}
    assert tags["Instance Number"].value == "1"
    flagged = {name for name, tag in tags.items() if tag.identity}
    assert flagged >= {"Patient's Name", "Patient ID", "Patient's Age", "Study Date", "Institution Name"}
    assert "SOP Instance UID" in flagged and not flagged & {"Rows", "Modality", "SOP Class UID"}
