"""A file's header through pydicom's parser, without the cost of a Dataset for each of hundreds of files."""

import io
import logging
import math
import warnings
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, BinaryIO

import pydicom
from pydicom import uid
from pydicom.charset import convert_encodings
from pydicom.datadict import dictionary_description, dictionary_VR, keyword_dict
from pydicom.dataelem import DataElement, RawDataElement
from pydicom.dataset import Dataset, FileMetaDataset
from pydicom.filereader import data_element_generator
from pydicom.multival import MultiValue
from pydicom.tag import BaseTag
from pydicom.values import convert_value

from core.base.errors import UserError
from core.base.progress import checkpoint
from core.io.limits import MAX_DICOM_HEADER_BYTES

PIXEL_KEYWORDS = {0x7FE00008: "FloatPixelData", 0x7FE00009: "DoubleFloatPixelData", 0x7FE00010: "PixelData"}
UNDEFINED_LENGTH = 0xFFFFFFFF
_FIRST_BLOCK_BYTES = 2**14
_LONGEST_CACHED = 256

# pydicom's remarks on a sloppy header quote its values, which may be the patient's name.
pydicom.config.settings.reading_validation_mode = pydicom.config.IGNORE
warnings.filterwarnings("ignore", module="pydicom")
logging.getLogger("pydicom").disabled = True


class Fields:
    """The elements of a data set or of a sequence's item, by keyword or tag."""

    def __init__(
        self, elements: dict[int, RawDataElement | DataElement], encodings: tuple[str, ...] = ()
    ) -> None:
        self.elements = elements
        self._encodings = encodings

    def __contains__(self, keyword: str) -> bool:
        return keyword_dict[keyword] in self.elements

    def __or__(self, other: "Fields") -> "Fields":
        return Fields(self.elements | other.elements, self._encodings)

    def values(self, key: str | int, vr: str = "") -> tuple[Any, ...]:
        """Empty where the element is absent or blank. A private tag needs its `vr`."""
        tag = keyword_dict[key] if isinstance(key, str) else key
        element = self.elements.get(tag)
        if element is None or not element.value:
            return ()
        if not isinstance(element, RawDataElement):
            return tuple(element.value)
        convert = _cached_values if len(element.value) <= _LONGEST_CACHED else _values
        stated = vr if element.VR in (None, "UN") else element.VR
        return convert(
            tag,
            stated,
            element.value,
            element.is_implicit_VR or element.VR == "UN",
            element.is_little_endian,
            self._encodings,
        )

    def text(self, keyword: str) -> str:
        return (
            "\\".join(map(str, self.values(keyword))).strip()
            if keyword_dict[keyword] in self.elements
            else ""
        )

    def numbers(self, keyword: str, count: int) -> tuple[float, ...] | None:
        """For what must be right if it is there at all."""
        try:
            numbers = tuple(map(float, self.values(keyword)))
        except ValueError:
            numbers = (math.nan,)
        if numbers and not (len(numbers) >= count and math.isfinite(sum(numbers))):
            raise UserError(f"its {dictionary_description(keyword)} is not valid")
        return numbers[:count] or None

    def hint(self, key: str | int, default: float = 0.0, vr: str = "") -> float:
        """The first number, for what a file can do without."""
        try:
            values = self.values(key, vr)
            return float(values[0]) if values and math.isfinite(float(values[0])) else default
        except (ValueError, TypeError, pydicom.errors.BytesLengthException):
            return default

    def items(self, keyword: str) -> "list[Fields]":
        return [
            Fields({int(tag): element for tag, element in item.items()}, self._encodings)
            for item in self.values(keyword)
        ]

    def first_items(self, keywords: Iterable[str]) -> "Fields":
        """The first item of each of those sequences, merged."""
        merged = Fields({}, self._encodings)
        for keyword in keywords:
            for item in self.items(keyword)[:1]:
                merged |= item
        return merged

    def as_dataset(self) -> Dataset:
        elements = {BaseTag(tag): element for tag, element in self.elements.items()}
        dataset = Dataset({tag: element for tag, element in elements.items() if tag.group != 2})
        dataset.file_meta = FileMetaDataset(
            {tag: element for tag, element in elements.items() if tag.group == 2}
        )
        return dataset


def _values(
    tag: int, vr: str, raw: bytes, implicit: bool, little: bool, encodings: tuple[str, ...]
) -> tuple[Any, ...]:
    vr = vr or dictionary_VR(tag)[:2]
    value = convert_value(
        vr, RawDataElement(BaseTag(tag), vr, len(raw), raw, 0, implicit, little), list(encodings)
    )
    if value is None or (isinstance(value, str) and not value):
        return ()
    return tuple(value) if isinstance(value, list | MultiValue | pydicom.Sequence) else (value,)


# The files of a series repeat nearly all of their values.
_cached_values = lru_cache(maxsize=4096)(_values)


@dataclass(frozen=True)
class PixelElement:
    keyword: str
    vr: str
    offset: int
    """Of its value, in the file once inflated."""
    length: int


@dataclass(frozen=True)
class Parsed:
    fields: Fields
    syntax: uid.UID
    sop_class: uid.UID
    pixels: PixelElement | None
    body_offset: int

    @property
    def is_cut_short(self) -> bool:
        """Whether the file ends inside an element before the pixels."""
        last = next(reversed(self.fields.elements.values()), None)
        return isinstance(last, RawDataElement) and len(last.value or b"") < last.length < UNDEFINED_LENGTH


def parse(stream: BinaryIO) -> Parsed:
    """Everything before the pixels. Parsing is far quicker in memory, so it takes ever larger blocks."""
    size = _FIRST_BLOCK_BYTES
    while True:
        checkpoint()
        stream.seek(0)
        block = stream.read(size)
        is_whole = len(block) < size
        try:
            parsed = _parse_block(block)
            if is_whole or parsed.pixels or parsed.sop_class == uid.MediaStorageDirectoryStorage:
                return parsed
        except Exception:
            if is_whole:
                raise
        if size >= MAX_DICOM_HEADER_BYTES:
            raise UserError(
                f"has no pixels within the limit of {MAX_DICOM_HEADER_BYTES // 2**20} MB of header"
            )
        size = min(8 * size, MAX_DICOM_HEADER_BYTES)


def inflated(block: bytes, body_offset: int) -> bytes:
    return block[:body_offset] + zlib.decompressobj(-zlib.MAX_WBITS).decompress(
        block[body_offset:], MAX_DICOM_HEADER_BYTES
    )


def _parse_block(block: bytes) -> Parsed:
    # An interrupted copy can end in any number of zeros, and each eight would parse as an element.
    stream = io.BytesIO(block.rstrip(b"\0") + bytes(8) if block.endswith(bytes(4096)) else block)
    stream.seek(132 if block[128:132] == b"DICM" else 4 if block.startswith(b"DICM") else 0)
    meta = Fields(
        {
            int(each.tag): each
            for each in data_element_generator(stream, False, True, lambda tag, *_: tag >> 16 != 2)
        }
    )
    body_offset = stream.tell()
    syntax, sop_class = meta.text("TransferSyntaxUID"), meta.text("MediaStorageSOPClassUID")
    if sop_class == uid.MediaStorageDirectoryStorage:
        return Parsed(meta, _uid(syntax), _uid(sop_class), None, body_offset)
    if syntax == uid.DeflatedExplicitVRLittleEndian:
        block = inflated(block, body_offset)
        stream = io.BytesIO(block)
        stream.seek(body_offset)
    # Files misstate their own encoding, so the first element decides.
    first = block[body_offset : body_offset + 6]
    implicit = not (first[4:].isalpha() and first[4:].isupper())
    little = implicit or (syntax != uid.ExplicitVRBigEndian if syntax else first[0] != 0)
    syntax = syntax or (uid.ExplicitVRLittleEndian if little else uid.ExplicitVRBigEndian)

    pixels = []

    def at_pixels(tag: BaseTag, vr: str | None, length: int) -> bool:
        if tag >> 16 == 0x7FE0 and (keyword := PIXEL_KEYWORDS.get(int(tag))):
            pixels.append(PixelElement(keyword, vr or "OW", stream.tell(), length))
        return bool(pixels)

    elements = {int(each.tag): each for each in data_element_generator(stream, implicit, little, at_pixels)}
    encodings = _encodings(Fields(elements).values("SpecificCharacterSet"))
    fields = Fields(meta.elements | elements, encodings)
    return Parsed(
        fields,
        _uid(syntax),
        _uid(fields.text("SOPClassUID") or sop_class),
        next(iter(pixels), None),
        body_offset,
    )


_uid = lru_cache(maxsize=64)(uid.UID)


@lru_cache(maxsize=16)
def _encodings(character_set: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(convert_encodings(list(character_set)))
