"""The rows of the tag browser."""

from collections.abc import Mapping
from typing import NamedTuple

from core.io.formats import Format, Summary

MAX_VALUE_CHARACTERS = 256
_NAMED_CHOICES = {"Colour mode", "magic", "regular", "label", "type", "space", "kinds", "encoding", "endian"}


class Tag(NamedTuple):
    code: str
    """Such as (0010,0010). Empty outside DICOM."""
    name: str
    value: str
    identity: bool
    """Whether the value could tell who the patient is. Free text is presumed to."""
    depth: int = 0
    """How many sequences it lies within."""


def shortened(value: object) -> str:
    text = " ".join(str(value).split())
    return text if len(text) <= MAX_VALUE_CHARACTERS else text[: MAX_VALUE_CHARACTERS - 1] + "…"


def plain_tags(kind: Format, summary: Summary, fields: Mapping[str, object]) -> list[Tag]:
    rows = [
        Tag("", "Format", kind.value, False),
        Tag("", "Size", " × ".join(map(str, summary.shape[::-1])), False),
    ]
    for name, value in fields.items():
        text = value.decode("utf-8", "replace") if isinstance(value, bytes) else value
        is_free_text = isinstance(text, str) and bool(text) and name not in _NAMED_CHOICES
        rows.append(Tag("", name, shortened(text), is_free_text))
    return rows
