"""A marked volume in any orientation shows its mark on the radiologist's side of the screen."""

from itertools import permutations

import nibabel
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from core.imaging.geometry import Plane
from core.io.masks import read_mask, write_mask
from core.io.reading import read_scan
from tests.core.io.made_files import write_nifti, write_series

SHAPE = np.array([13, 14, 15])
MARK_MM = 5
# The letter at the screen's right and bottom edges, with the LPS axis and sign that it stands for.
RADIOLOGICAL = {
    Plane.AXIAL: (("L", 0, 1), ("P", 1, 1)),
    Plane.CORONAL: (("L", 0, 1), ("I", 2, -1)),
    Plane.SAGITTAL: (("P", 1, 1), ("I", 2, -1)),
}
signs = st.tuples(*[st.sampled_from([-1, 1])] * 3)


@st.composite
def marked_volumes(draw):
    """Voxels, their axes in LPS (one a column), the first voxel's place, and the mark's side on each axis."""
    square = np.eye(3)[:, draw(st.sampled_from(list(permutations(range(3)))))] * draw(signs)
    tilt = Rotation.from_rotvec(draw(st.tuples(*[st.integers(-12, 12)] * 3)), degrees=True).as_matrix()
    axes = tilt @ square * draw(st.tuples(*[st.sampled_from([1.25, 1.5, 2])] * 3))
    side, centre = np.array(draw(signs)), (SHAPE - 1) / 2
    voxels = np.zeros(SHAPE, np.uint16)
    voxels[tuple(np.rint(centre + np.linalg.solve(axes, MARK_MM * side)).astype(int))] = 1000
    return voxels, axes, np.array([30, -20, 55]) - axes @ centre, side


def as_dicom(folder, voxels, axes, origin):
    steps = np.linalg.norm(axes, axis=0)
    cosines = np.concatenate([axes[:, 2] / steps[2], axes[:, 1] / steps[1]])
    positions = [origin + n * axes[:, 0] for n in range(len(voxels))]
    write_series(folder / "dicom", voxels, positions, ImageOrientationPatient=cosines, PixelSpacing=steps[1:])
    return folder / "dicom"


def as_nifti(folder, voxels, axes, origin):
    return write_nifti(
        folder / "x.nii.gz", voxels, np.diag([-1, -1, 1, 1]) @ nibabel.affines.from_matvec(axes, origin)
    )


def as_qform(folder, voxels, axes, origin):
    image = nibabel.Nifti1Image(voxels, None)
    image.set_qform(np.diag([-1, -1, 1, 1]) @ nibabel.affines.from_matvec(axes, origin), "scanner")
    image.to_filename(folder / "q.nii")
    return folder / "q.nii"


@pytest.mark.parametrize("write", [as_dicom, as_nifti, as_qform])
@given(marked_volumes())
def test_the_mark_is_on_the_right_side_of_the_screen(tmp_path_factory, write, marked):
    voxels, axes, origin, side = marked
    volume = read_scan(write(tmp_path_factory.mktemp("scan"), voxels, axes, origin)).volume
    for plane, (right, bottom) in RADIOLOGICAL.items():
        ((index, row, column),) = np.argwhere(volume.facing(plane).voxels)
        shown = volume.slice(index, plane=plane)
        assert shown.pixels[row, column] == 1000
        assert np.sign(column - (shown.pixels.shape[1] - 1) / 2) == side[right[1]] * right[2]
        assert np.sign(row - (shown.pixels.shape[0] - 1) / 2) == side[bottom[1]] * bottom[2]
        assert (shown.geometry.letters.right[0], shown.geometry.letters.bottom[0]) == (right[0], bottom[0])
        place = origin + axes @ np.argwhere(voxels)[0]
        assert np.allclose(shown.geometry.to_patient((0, row, column)), place, atol=1e-3)


@given(marked_volumes())
def test_a_nifti_mask_lands_on_the_dicom_mark_and_survives_every_format(tmp_path_factory, marked):
    voxels, axes, origin, _ = marked
    folder = tmp_path_factory.mktemp("scan")
    scan = read_scan(as_dicom(folder, voxels, axes, origin))
    mask = read_mask(as_nifti(folder, voxels // 1000, axes, origin), scan)
    assert np.array_equal(mask.voxels, scan.volume.voxels // 1000)
    for name in ("m.png", "m.nii.gz", "m.dcm"):
        write_mask(folder / name, mask, scan)
        assert np.array_equal(read_mask(folder / name, scan).voxels, mask.voxels)
