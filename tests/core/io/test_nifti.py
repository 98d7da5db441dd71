import nibabel
import nrrd
import numpy as np
import pytest

from core.base.errors import UserError
from core.imaging.geometry import Plane
from core.io.reading import read_preview, read_scan
from core.io.sources import find_sources
from tests.core.io.made_files import ramp, write_nifti

IJK = ramp(4, 5, 6, dtype=np.int16)
RAS = np.array([[2, 0, 0, -5], [0, 2, 0, 7], [0, 0, 3, 9], [0, 0, 0, 1.0]])


def opened(image, path):
    nibabel.save(image, path)
    return read_scan(path)


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        (nibabel.Nifti1Image, "a.nii"),
        (nibabel.Nifti1Image, "A.NII.GZ"),
        (nibabel.Nifti2Image, "a.nii.gz"),
        (nibabel.Nifti1Pair, "a.hdr"),
        (nibabel.Nifti1Pair, "a.img"),
    ],
)
def test_every_container_keeps_values_and_geometry(tmp_path, kind, name):
    volume = opened(kind(IJK, RAS), tmp_path / name).volume
    assert np.array_equal(volume.voxels, IJK.T)
    assert np.allclose(volume.geometry.to_patient((1, 2, 3)), (-1, -11, 12))


def test_a_scaled_big_endian_series_of_volumes(tmp_path):
    values = ramp(4, 5, 6, 3, dtype=float) / 7 - 20
    image = nibabel.Nifti1Image(values, RAS, nibabel.Nifti1Header(endianness=">"), dtype=np.int16)
    scan = opened(image, tmp_path / "a.nii")
    expected = nibabel.load(tmp_path / "a.nii").get_fdata().T
    assert np.allclose([volume.voxels for volume in scan.volumes], expected, rtol=1e-6)


def test_the_sform_wins_a_conflict_and_a_mirrored_one_is_told(tmp_path):
    image = nibabel.Nifti1Image(IJK, RAS)
    image.set_qform(np.diag([-1, 1, 1, 1]) @ RAS, "scanner", update_affine=False)
    scan = opened(image, tmp_path / "a.nii")
    assert np.allclose(scan.volume.geometry.to_patient((0, 0, 0)), (5, -7, 9))
    assert "left and right" in scan.notes[0]


def test_a_file_with_no_geometry_invents_none(tmp_path):
    geometry = opened(nibabel.Nifti1Image(IJK, None), tmp_path / "a.nii").volume.geometry
    assert (geometry.unit, geometry.letters) == ("px", None)


def test_metres_become_millimetres(tmp_path):
    image = nibabel.Nifti1Image(IJK, np.diag([0.001, 0.001, 0.004, 1]))
    image.header.set_xyzt_units("meter")
    assert np.allclose(opened(image, tmp_path / "a.nii").volume.geometry.steps, (4, 1, 1))


def test_values_that_are_no_numbers_become_zero(tmp_path):
    values = np.array([[[np.nan, 1.5], [np.inf, -2]]] * 2, np.float32)
    assert set(read_scan(write_nifti(tmp_path / "a.nii", values)).volume.voxels.flat) == {0, 1.5, -2}


@pytest.mark.parametrize(("steps", "plane"), [((5, 1, 1), Plane.SAGITTAL), ((1, 1, 5), Plane.AXIAL)])
def test_it_opens_and_previews_across_its_thickest_axis(tmp_path, steps, plane):
    path = write_nifti(tmp_path / "a.nii", IJK, np.diag([*steps, 1]))
    volume, preview = read_scan(path).volume, read_preview(find_sources(path).sources[0]).volume
    assert volume.plane is plane
    assert np.array_equal(preview.slice(0).pixels, volume.slice(volume.depth() // 2).pixels)


@pytest.mark.parametrize("name", ["a.nii", "a.nii.gz"])
def test_a_truncated_file_is_refused(tmp_path, name):
    path = write_nifti(tmp_path / name, ramp(30, 30, 30))
    path.write_bytes(path.read_bytes()[:-2000])
    with pytest.raises(UserError, match=f"{name}: is cut short"):
        read_scan(path)


def test_a_changed_byte_in_a_gzip_is_noticed(tmp_path):
    path = write_nifti(
        tmp_path / "a.nii.gz", np.random.default_rng(0).integers(0, 256, (40, 40, 9), np.uint8)
    )
    content = bytearray(path.read_bytes())
    content[-500] ^= 1
    path.write_bytes(content)
    with pytest.raises(UserError, match="is damaged"):
        read_scan(path)


def test_an_absurd_size_is_refused(tmp_path):
    header = nibabel.Nifti1Header()
    header.set_data_shape((8000, 8000, 8000))
    (tmp_path / "a.nii").write_bytes(header.binaryblock + bytes(100))
    with pytest.raises(UserError, match="over the limit of 8 GB"):
        read_scan(tmp_path / "a.nii")


def test_slices_of_growing_range_end_in_the_smallest_type_for_all(tmp_path):
    values = np.ones((3, 3, 5), np.float32) * np.float32([0, -5, 40000, 7, 0.5])
    voxels = read_scan(write_nifti(tmp_path / "a.nii", values)).volume.voxels
    assert voxels.dtype == np.float32 and np.array_equal(voxels, values.T)


@pytest.mark.parametrize("dtype", ["i1", "u1", ">i2", "u2", "i4", "u4", "i8", "f4", "f8"])
@pytest.mark.parametrize("axis", [0, 3])
def test_nrrd_of_any_type_with_its_fourth_axis_first_or_last(tmp_path, dtype, axis):
    values = ramp(2, 3, 4, 5, dtype=dtype)
    fields = {"space": "LPS", "space directions": np.insert(np.eye(3), axis, np.nan, axis=0)}
    nrrd.write(str(tmp_path / "a.nrrd"), values, fields | {"encoding": "raw" if axis else "gzip"})
    volumes = [volume.voxels for volume in read_scan(tmp_path / "a.nrrd").volumes]
    assert np.array_equal(volumes, np.moveaxis(values, axis, 3).T)


def test_nrrd_agrees_with_nifti(tmp_path):
    fields = {"space": "RAS", "space directions": RAS[:3, :3].T, "space origin": RAS[:3, 3]}
    nrrd.write(str(tmp_path / "a.nrrd"), IJK, fields)
    ours, theirs = (
        read_scan(path).volume for path in (tmp_path / "a.nrrd", write_nifti(tmp_path / "a.nii", IJK, RAS))
    )
    assert np.array_equal(ours.voxels, theirs.voxels) and ours.geometry.matches(theirs.geometry)
