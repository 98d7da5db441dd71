"""What a case's file shows of where it came from. Its size in bytes is left out: the pixels decide that."""

from contextlib import suppress

from core.base.errors import UserError
from core.datasets.dataset import Case
from core.datasets.headers import is_flat_picture
from core.datasets.loading import source_of_case
from core.io.locations import Location
from core.io.pictures import open_picture

Properties = dict[str, tuple[float, ...] | str]
"""By name, as a sentence would say it. Each is a category or a few numbers."""


def file_properties(case: Case) -> Properties:
    """Empty for a file that cannot be read."""
    with suppress(UserError):
        return _of_picture(case) if is_flat_picture(case.image) else _of_scan(case)
    return {}


def _of_picture(case: Case) -> Properties:
    with open_picture(Location(case.image)) as (picture, _):
        steps = getattr(picture, "quantization", {}).get(0, [0])
        return {
            "image size": (*picture.size, picture.width / picture.height),
            "format": f"{picture.format} {case.image.suffix}",
            "colour mode": picture.mode,
            "JPEG quality": (sum(steps),),
        }


def _of_scan(case: Case) -> Properties:
    source = source_of_case(case)
    depth, rows, columns = source.shape
    return {
        "image size": (columns, rows, columns / rows),
        "format": f"{source.format} {source.header.modality}",
        "slice count": (depth,),
        "spacing": tuple(source.geometry.steps.round(3).tolist()),
        "plane": source.plane,
        "series description": source.header.description,
    }
