"""One DICOM file as a list of frames, each with its own place in the patient and its own rescaling."""

import hashlib
from dataclasses import dataclass
from typing import BinaryIO, NamedTuple

import numpy as np
from pydicom import uid

from core.base.errors import UserError
from core.base.progress import checkpoint
from core.imaging.scan import Header
from core.io.dicom.fields import Fields, Parsed, parse
from core.io.dicom.pixels import PixelFile
from core.io.locations import Location

Vector = tuple[float, ...]

# The second is the label map kind.
SEGMENTATION_CLASSES = (uid.SegmentationStorage, "1.2.840.10008.5.1.4.1.1.66.7")
_FUNCTIONAL_GROUPS = (
    *("PlanePositionSequence", "PlaneOrientationSequence", "PixelMeasuresSequence", "FrameContentSequence"),
    *("PixelValueTransformationSequence", "FrameVOILUTSequence", "MREchoSequence"),
    *("MRImageFrameTypeSequence", "CTImageFrameTypeSequence", "SegmentIdentificationSequence"),
)
# GE tells magnitude from phase here, and not in Image Type.
_GE_CREATOR, _GE_IMAGE_TYPE = 0x00430010, 0x0043102F
_NO_AGENT = ("", "NO", "NONE", "N", "0", "NATIVE")


class Series(NamedTuple):
    """What a file says of the series that it is in."""

    uid: str
    number: int | None
    header: Header


class Kind(NamedTuple):
    """Frames that differ in any of this are never stacked together."""

    shape: tuple[int, ...]
    colours: str
    image_type: str
    echo_number: float
    echo_time: float
    stack: str


class Moment(NamedTuple):
    """Orders the frames that share a position."""

    time_point: float
    acquisition: float
    trigger: float
    number: float
    clock: str
    frame: int


class Frame(NamedTuple):
    file: PixelFile
    number: int
    """Its index in the file."""
    series: Series
    instance_uid: str
    kind: Kind
    moment: Moment
    position: Vector | None
    """Of the first pixel's centre."""
    orientation: Vector | None
    """The direction along a row, then the direction down a column."""
    spacing: Vector | None
    """From row to row, then from column to column."""
    aspect: float
    """A pixel's height over its width, for files with no spacing."""
    thickness: float
    slice_spacing: float
    rescale: tuple[float, float]
    window: tuple[float, float] | None
    segment: int
    corner: tuple[int, int] = (0, 0)
    """Where it starts in a mosaic."""


@dataclass(frozen=True)
class Instance:
    kind: str
    frames: list[Frame]
    is_outline: bool = False
    is_cut_short: bool = False


def read_instance(location: Location, stream: BinaryIO) -> Instance:
    parsed = parse(stream)
    sop_class = parsed.sop_class
    if sop_class in SEGMENTATION_CLASSES or sop_class == uid.RTStructureSetStorage:
        return Instance(sop_class.name, [], is_outline=True)
    if parsed.pixels is None:
        if not sop_class or "Image" in sop_class.name:
            raise UserError("holds no pixels: it is cut short, or they were removed")
        return Instance(sop_class.name, [])
    frames = frames_of(parsed, location)
    file = frames[0].file
    is_stored_whole = not file.is_compressed and parsed.syntax != uid.DeflatedExplicitVRLittleEndian
    is_cut_short = is_stored_whole and location.size < file.element.offset + file.claimed_bytes
    return Instance("", frames, is_cut_short=is_cut_short)


def frames_of(parsed: Parsed, location: Location) -> list[Frame]:
    fields, file = parsed.fields, PixelFile.described_by(parsed, location)
    series, count = _series(fields, location), file.shape[0]
    if "SharedFunctionalGroupsSequence" in fields:
        fields |= fields.first_items(["SharedFunctionalGroupsSequence"]).first_items(_FUNCTIONAL_GROUPS)
    if groups := fields.items("PerFrameFunctionalGroupsSequence"):
        if len(groups) < count:
            raise UserError(f"claims {count} frames, but describes {len(groups)}")
        return [
            _frame(fields | groups[n].first_items(_FUNCTIONAL_GROUPS), file, n, series) for n in range(count)
        ]
    first = _frame(fields, file, 0, series)
    if "MOSAIC" in first.kind.image_type.split("\\"):
        from core.io.dicom.mosaic import tiles_of

        return tiles_of(first, fields)
    frames = [
        first,
        *(first._replace(number=n, moment=first.moment._replace(frame=n)) for n in range(1, count)),
    ]
    if first.position and first.orientation and (offsets := fields.numbers("GridFrameOffsetVector", count)):
        normal = np.cross(first.orientation[:3], first.orientation[3:])
        places = first.position + np.outer(np.subtract(offsets, offsets[0]), normal)
        return [frame._replace(position=tuple(place)) for frame, place in zip(frames, places, strict=True)]
    return frames


def frame_of_reference(name: str) -> str:
    """Comparable, but no longer a UID that leads back to the patient."""
    return hashlib.sha256(name.encode()).hexdigest()[:12] if name else ""


def _series(fields: Fields, location: Location) -> Series:
    date = fields.text("SeriesDate") or fields.text("StudyDate")
    agent = fields.text("ContrastBolusAgent").upper()
    has_agent = agent not in _NO_AGENT or bool(fields.values("ContrastBolusAgentSequence"))
    header = Header(
        description=fields.text("SeriesDescription") or fields.text("ProtocolName"),
        modality=fields.text("Modality"),
        date=f"{date[:4]}-{date[4:6]}-{date[6:]}" if len(date) == 8 else date,
        patient=fields.text("PatientID") or fields.text("PatientName"),
        inverted=fields.text("PhotometricInterpretation") == "MONOCHROME1",
        contrast=True if has_agent else False if agent else None,
        burned_in_text=fields.text("BurnedInAnnotation").upper() == "YES",
        frame_of_reference=frame_of_reference(fields.text("FrameOfReferenceUID")),
    )
    # With no UID, the folder is the best sign of which files belong together.
    name = fields.text("SeriesInstanceUID") or str(location.beside("-"))
    number = fields.hint("SeriesNumber", -1)
    return Series(name, int(number) if number >= 0 else None, header)


def _frame(fields: Fields, file: PixelFile, number: int, series: Series) -> Frame:
    checkpoint()
    hint, text = fields.hint, fields.text
    image_type = (text("FrameType") or text("ImageType"), text("ComplexImageComponent"), _ge_type(fields))
    kind = Kind(
        file.shape[1:],
        file.layout["photometric_interpretation"],
        "\\".join(filter(None, image_type)),
        hint("EchoNumbers"),
        round(hint("EffectiveEchoTime") or hint("EchoTime"), 1),
        text("StackID"),
    )
    moment = Moment(
        hint("TemporalPositionIndex") or hint("TemporalPositionIdentifier"),
        hint("AcquisitionNumber"),
        hint("TriggerTime"),
        hint("InstanceNumber"),
        text("AcquisitionTime"),
        number,
    )
    spacing = fields.numbers("PixelSpacing", 2)
    height, width = fields.numbers("PixelAspectRatio", 2) or (1, 1)
    (slope,) = fields.numbers("RescaleSlope", 1) or fields.numbers("DoseGridScaling", 1) or (1.0,)
    (intercept,) = fields.numbers("RescaleIntercept", 1) or (0.0,)
    centre, window_width = hint("WindowCenter"), hint("WindowWidth")
    return Frame(
        file,
        number,
        series,
        text("SOPInstanceUID"),
        kind,
        moment,
        fields.numbers("ImagePositionPatient", 3),
        _orientation(fields.numbers("ImageOrientationPatient", 6)),
        spacing if spacing and min(spacing) > 0 else None,
        height / width if min(height, width) > 0 else 1.0,
        abs(hint("SliceThickness")),
        abs(hint("SpacingBetweenSlices")),
        (slope or 1.0, intercept) if file.tables is None else (1.0, 0.0),
        _window(centre, window_width, text("VOILUTFunction"))
        if file.layout["samples_per_pixel"] == 1
        else None,
        int(hint("ReferencedSegmentNumber")),
    )


def _window(centre: float, width: float, function: str) -> tuple[float, float] | None:
    """PS3.3 C.11.2.1.2: the default function's window is one unit narrower, and half a unit lower."""
    if function in ("", "LINEAR") and width > 2:
        return centre - width / 2, centre + width / 2 - 1
    return (centre - width / 2, centre + width / 2) if width > 0 else None


def _orientation(cosines: Vector | None) -> Vector | None:
    """None for the zeros that some converters write."""
    if cosines is None or not any(cosines):
        return None
    a, b, c, x, y, z = cosines
    if max(abs(a * a + b * b + c * c - 1), abs(x * x + y * y + z * z - 1), abs(a * x + b * y + c * z)) > 0.05:
        raise UserError("its Image Orientation (Patient) is not two unit vectors at right angles")
    return cosines


def _ge_type(fields: Fields) -> str:
    if fields.values(_GE_CREATOR, "LO") != ("GEMS_PARM_01",):
        return ""
    return {1: "PHASE", 2: "REAL", 3: "IMAGINARY"}.get(int(fields.hint(_GE_IMAGE_TYPE, vr="SS")), "")
