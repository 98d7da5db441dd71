import zipfile

import imagecodecs
import numpy as np
import pytest
from PIL import Image

from core.base.errors import UserError
from core.io import limits
from core.io.reading import read_scan
from core.io.sources import find_sources
from tests.core.io.made_files import noise, ramp, write_cheng, write_picture

GREY = noise(0, (20, 30))


def pixels_of(path):
    return read_scan(path).volume.slice(0).pixels


@pytest.mark.parametrize("mode", ["L", "LA", "RGB", "RGBA", "P"])
@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_grey_is_kept_in_any_colour_mode_under_any_name(tmp_path, mode, kind):
    path = tmp_path / "größe 脳.jpg"
    Image.fromarray(GREY).convert(mode).save(path, kind, dpi=(300, 300))
    assert np.array_equal(pixels_of(path), GREY)
    assert read_scan(path).volume.slice(0).spacing is None


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_sixteen_bits_are_kept(tmp_path, name):
    deep = ramp(20, 30) * 100
    assert np.array_equal(pixels_of(write_picture(tmp_path / name, deep)), deep)
    encode = imagecodecs.png_encode if name == "a.png" else imagecodecs.tiff_encode
    (tmp_path / name).write_bytes(encode(np.dstack([deep] * 3)))
    assert np.array_equal(pixels_of(tmp_path / name), deep)


@pytest.mark.parametrize(
    ("code", "upright"), [(2, GREY[:, ::-1]), (3, GREY[::-1, ::-1]), (6, np.rot90(GREY, -1))]
)
@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif"])
def test_exif_rotation_is_applied_once(tmp_path, name, code, upright):
    exif = Image.Exif()
    exif[0x0112] = code
    path = write_picture(tmp_path / name, GREY, exif=exif, **({"quality": 100} if name == "a.jpg" else {}))
    assert np.abs(pixels_of(path) - upright.astype(int)).max() <= 2
    assert find_sources(path).sources[0].shape == (1, *upright.shape)


def test_a_tiff_of_pages_is_a_volume(tmp_path):
    pages = ramp(3, 5, 6)
    write_picture(tmp_path / "a.tif", pages[0], save_all=True, append_images=map(Image.fromarray, pages[1:]))
    assert np.array_equal(read_scan(tmp_path / "a.tif").volume.voxels, pages)


def test_a_cheng_file_is_upright_and_joins_repeat_scans(tmp_path):
    scan = read_scan(write_cheng(tmp_path / "1.mat", GREY, label=3, patient="MR040240B"))
    assert np.array_equal(scan.volume.voxels[0], GREY) and np.array_equal(scan.mask.voxels[0], GREY > 200)
    assert (scan.header.label, scan.header.patient) == ("pituitary", "MR040240")


def test_the_published_cheng_files_match_their_pictures(data):
    scan = read_scan(data / "cheng-mat" / "1.mat")
    assert (
        np.corrcoef(scan.volume.voxels.ravel(), pixels_of(data / "cheng/images/1.jpg").ravel())[0, 1] > 0.98
    )
    assert (scan.header.label, scan.header.patient, scan.volume.slice(0).spacing) == (
        "meningioma",
        "100360",
        (0.49, 0.49),
    )


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.tif", "a.mat"])
@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
@pytest.mark.parametrize("share", [0, 0.02, 0.6])
def test_a_truncated_file_gets_one_line_with_its_name(tmp_path, name, share):
    path = (write_cheng if name == "a.mat" else write_picture)(tmp_path / name, noise(0))
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(UserError, match=rf"^[^\n]*{name}: is (empty|damaged|a damaged|cut short)[^\n]*$"):
        read_scan(path)


def test_what_is_no_image_is_named(tmp_path):
    (tmp_path / "notes.pdf").write_text("%PDF-1.4")
    for name, cause in {
        "notes.pdf": "is not a DICOM",
        "absent.png": "no such file",
        "": "holds no images",
    }.items():
        with pytest.raises(UserError, match=f"{name}: {cause}"):
            read_scan(tmp_path / name)


def test_a_picture_of_absurd_size_is_refused(tmp_path):
    Image.new("1", (9000, 9000)).save(tmp_path / "a.png")
    with pytest.raises(UserError, match="over the limit of 8192 × 8192"):
        read_scan(tmp_path / "a.png")


def test_a_zip_that_expands_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ZIP_BYTES_AT_ANY_RATIO", 2**20)
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("IM1", bytes(2**22))
    with pytest.raises(UserError, match="200 times its own size"):
        read_scan(tmp_path / "a.zip")
