"""A frame's header as rows, with all that could identify the patient flagged."""

from collections.abc import Iterator

from pydicom.dataelem import DataElement
from pydicom.dataset import Dataset
from pydicom.multival import MultiValue
from pydicom.uid import UID

from core.base.words import counted
from core.io.dicom.fields import parse
from core.io.dicom.instances import Frame
from core.io.tags import Tag, shortened

_PATIENT_GROUPS = (0x0010, 0x0012, 0x0038)
# Numbers and defined terms. Every other kind of value is presumed to identify, unless it is listed below.
_PLAIN_VRS = frozenset(("CS", "DS", "IS", "US", "SS", "UL", "SL", "UV", "SV", "FL", "FD", "AT", "SQ"))
_HARMLESS_TEXT = frozenset(
    (
        *("Manufacturer", "ManufacturerModelName", "SoftwareVersions", "ImplementationVersionName"),
        *("SequenceName", "PulseSequenceName", "ImagedNucleus", "ReceiveCoilName", "TransmitCoilName"),
        *("ConvolutionKernel", "RescaleType", "StackID", "CodingSchemeDesignator"),
    )
)
_MAX_VALUES = 32


def dicom_tags(frame: Frame) -> list[Tag]:
    with frame.file.location.open() as stream:
        header = parse(stream).fields.as_dataset()
        if groups := header.get("PerFrameFunctionalGroupsSequence"):
            header.PerFrameFunctionalGroupsSequence = [groups[frame.number]]
        return [*_rows(header.file_meta, 0, False), *_rows(header, 0, False)]


def _rows(dataset: Dataset, depth: int, within_identity: bool) -> Iterator[Tag]:
    for tag in sorted(dataset.keys()):
        try:
            element = dataset[tag]
            text = _text(element)
        except Exception:  # pydicom parses a value only now, and one bad value must not hide the rest.
            yield Tag(str(tag), "", "(damaged)", False, depth)
            continue
        is_personal = within_identity or tag.group in _PATIENT_GROUPS
        yield Tag(str(tag), element.name, text, bool(text) and (is_personal or _may_identify(element)), depth)
        if element.VR == "SQ":
            for item in element.value:
                yield from _rows(item, depth + 1, is_personal)


def _text(element: DataElement) -> str:
    value = element.value
    if element.VR == "SQ":
        return counted(len(value), "item")
    if isinstance(value, bytes):
        return counted(len(value), "byte")
    if isinstance(value, MultiValue | list):
        return shortened(
            " \\ ".join(map(str, value[:_MAX_VALUES])) + (" …" if len(value) > _MAX_VALUES else "")
        )
    return shortened(value.name if isinstance(value, UID) else "" if value is None else value)


def _may_identify(element: DataElement) -> bool:
    if isinstance(element.value, UID):
        return element.value.name == element.value  # Only the standard's own UIDs have names.
    if element.is_private:
        return element.VR != "SQ" and not element.tag.is_private_creator
    return element.VR not in _PLAIN_VRS and element.keyword not in _HARMLESS_TEXT
