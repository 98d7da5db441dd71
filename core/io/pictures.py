"""PNG, JPEG, TIFF and their kin. They have no spacing: dots per inch describe paper, not a patient."""

import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageOps, PngImagePlugin, UnidentifiedImageError

from core.base.errors import UserError
from core.base.files import replacing
from core.base.progress import report
from core.imaging.geometry import Geometry
from core.imaging.scan import Header, Scan
from core.imaging.volume import Volume
from core.io.formats import Summary
from core.io.limits import check_size
from core.io.locations import Location
from core.io.values import VoxelStore, grey_of, real_values

MARK_KEY = "Cortexture"
_SYNTHETIC = "synthetic"
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP")
_GREY_MODES = ("L", "I", "F", "I;16", "I;16B", "I;16L", "I;16N")
_SIDEWAYS = (5, 6, 7, 8)
_GEOMETRY = Geometry.unoriented()

# check_size is stricter than Pillow's own limit, and says more.
Image.MAX_IMAGE_PIXELS = None
# Its remarks on sloppy metadata concern no pixel.
warnings.filterwarnings("ignore", category=UserWarning, module="PIL")


def summarise(location: Location) -> Summary:
    with open_picture(location) as (picture, _):
        shape = picture.height, picture.width
        if picture.format != "TIFF" and _orientation(picture) in _SIDEWAYS:
            shape = shape[::-1]
        return Summary((page_count(picture), *shape), _GEOMETRY, _header(picture))


def read(location: Location) -> Scan:
    with open_picture(location) as (picture, stream):
        voxels = grey_pages(picture, stream)
        return Scan((Volume(voxels, _GEOMETRY),), (location.path,), _header(picture))


def tags(location: Location) -> dict[str, object]:
    with open_picture(location) as (picture, _):
        exif = {ExifTags.TAGS.get(key, str(key)): value for key, value in picture.getexif().items()}
        notes = {str(key): value for key, value in picture.info.items()}
        return {"Colour mode": picture.mode, **notes, **exif}


def write_picture(path: Path, pixels: np.ndarray, synthetic: bool = False) -> None:
    """8- or 16-bit grey, or 8-bit colour, by the suffix. Only PNG carries the synthetic mark."""
    write_marked(path, pixels, _SYNTHETIC if synthetic else "")


def write_marked(path: Path, pixels: np.ndarray, mark: str, stamp: str = "") -> None:
    suffixes = (".png",) if mark else (".png", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp")
    if path.suffix.lower() not in suffixes:
        raise UserError(f"{path}: the name must end in {', '.join(suffixes)}")
    notes = PngImagePlugin.PngInfo()
    if mark:
        notes.add_text(MARK_KEY, mark)
    if stamp:
        notes.add_text("Comment", stamp)
    with replacing(path) as scratch:
        Image.fromarray(pixels).save(scratch, pnginfo=notes, compress_type=zlib.Z_RLE)


@contextmanager
def open_picture(location: Location) -> Iterator[tuple[Image.Image, BinaryIO]]:
    with location.open() as stream:
        try:
            picture = Image.open(stream, formats=_FORMATS)
        except UnidentifiedImageError as error:
            raise UserError("is a damaged picture, or one of a kind that cannot be read") from error
        check_size((picture.height, picture.width), 1)
        yield picture, stream


def page_count(picture: Image.Image) -> int:
    """A TIFF of several equal pages is a stack of slices. Other pages are thumbnails."""
    if picture.format != "TIFF":
        return 1
    size, count = picture.size, 1
    try:
        while picture.seek(count) or picture.size == size:  # type: ignore[func-returns-value]
            count += 1
            check_size((count, size[1], size[0]), 1)
    except EOFError:
        pass
    picture.seek(0)
    return count


def grey_pages(picture: Image.Image, stream: BinaryIO) -> np.ndarray:
    """(page, row, column), the right way up."""
    count = page_count(picture)
    first = _grey(picture, stream)
    if count == 1:
        return first[None]
    store = VoxelStore((count, *first.shape))
    for page in range(count):
        report("Reading slices", page, count)
        picture.seek(page)
        store.put((page,), _grey(picture, stream))
    return store.finished()


def upright(picture: Image.Image) -> Image.Image:
    """Loaded, and turned as its EXIF data asks. Pillow turns a TIFF by itself."""
    picture.load()
    return ImageOps.exif_transpose(picture) if _orientation(picture) != 1 else picture


def _grey(picture: Image.Image, stream: BinaryIO) -> np.ndarray:
    if (
        picture.mode in ("RGB", "RGBA")
        and picture.format in ("PNG", "TIFF")
        and ";16" in str(getattr(picture, "tile", [])[:1])
    ):
        picture = _deep_colour(picture, stream)
    picture = upright(picture)
    return real_values(np.asarray(picture if picture.mode in _GREY_MODES else picture.convert("L")))


def _deep_colour(picture: Image.Image, stream: BinaryIO) -> Image.Image:
    """Pillow would keep only 8 of a colour picture's 16 bits."""
    import imagecodecs

    stream.seek(0)
    if picture.format == "PNG":
        colours = imagecodecs.png_decode(stream.read())
    else:
        colours = imagecodecs.tiff_decode(stream.read(), index=picture.tell())
    grey = Image.fromarray(grey_of(colours if colours.shape[-1] <= 4 else np.moveaxis(colours, 0, -1)))
    grey.info["exif"] = picture.getexif().tobytes()
    return grey


def _orientation(picture: Image.Image) -> int:
    return picture.getexif().get(ExifTags.Base.Orientation, 1) if "exif" in picture.info else 1


def _header(picture: Image.Image) -> Header:
    return Header(synthetic=picture.info.get(MARK_KEY) == _SYNTHETIC)
