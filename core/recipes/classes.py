"""Choosing, renaming and merging classes."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated

from msgspec import Meta

from core.base.errors import UserError
from core.base.settings import Settings, unknown

TUMOUR, NO_TUMOUR = "tumour", "none"
_USUAL_NEGATIVE = re.compile(r"no|none|normal|healthy|control|negative|non?[ _-]?tumou?r")


class Classes(Settings, frozen=True):
    keep: Annotated[
        tuple[str, ...], Meta(description="The classes to use, by their new names. None means all.")
    ] = ()
    rename: Annotated[
        tuple[str, ...], Meta(description="Pairs such as old=new. Classes given one name are merged.")
    ] = ()
    tumour_or_none: Annotated[bool, Meta(description="Merge all classes but the tumour-free one.")] = False
    two_stage: Annotated[bool, Meta(description="Decide tumour or none first, then the kind.")] = False
    negative: Annotated[
        str, Meta(title="Tumour-free class", description="Empty finds it by the usual names.")
    ] = ""
    balance: Annotated[
        bool, Meta(title="Weigh classes equally", description="Make up for unequal class sizes.")
    ] = False

    def mapping(self, labels: Iterable[str]) -> dict[str, str]:
        """Each label's class. Labels that are left out are absent."""
        spelling: dict[str, str] = {}
        mapping = {label: spelling.setdefault(label.casefold(), label) for label in sorted(set(labels))}
        renamed = dict(self._pairs(list(spelling.values())))
        mapping = {label: renamed.get(name, name) for label, name in mapping.items()}
        if self.keep:
            kept = {_find(name, mapping.values()) for name in self.keep}
            mapping = {label: name for label, name in mapping.items() if name in kept}
        if self.tumour_or_none:
            negative = self.negative_among(mapping.values())
            mapping = {label: NO_TUMOUR if name == negative else TUMOUR for label, name in mapping.items()}
        return mapping

    def first_stage_class(self, classes: Sequence[str]) -> int | None:
        """The class that two-stage classification separates first, if it is on."""
        if not self.two_stage or self.tumour_or_none:
            return None
        return classes.index(self.negative_among(classes))

    def negative_among(self, names: Iterable[str]) -> str:
        known = sorted(set(names))
        if self.negative:
            return _find(self.negative, known)
        if found := usual_negative(known):
            return found
        raise UserError(f"which of {', '.join(known)} is the tumour-free class? Name it as 'negative'")

    def _pairs(self, known: list[str]) -> Iterable[tuple[str, str]]:
        for pair in self.rename:
            old, _, new = (part.strip() for part in pair.partition("="))
            if not new:
                raise UserError(f"rename '{pair}' should read old=new")
            yield _find(old, known), new


def usual_negative(names: Iterable[str]) -> str | None:
    """The one class whose name says that it has no tumour."""
    found = [name for name in names if _USUAL_NEGATIVE.fullmatch(name.casefold())]
    return found[0] if len(found) == 1 else None


def _find(name: str, known: Iterable[str]) -> str:
    by_folded = {each.casefold(): each for each in known}
    if name.casefold() not in by_folded:
        raise unknown("class", name, by_folded.values())
    return by_folded[name.casefold()]
