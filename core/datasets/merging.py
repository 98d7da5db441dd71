"""Joining the cases of several sources into one data set."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from core.datasets.dataset import Case


def prefixes(paths: Sequence[Path]) -> list[str]:
    """The shortest ends of the paths that tell them apart."""
    parts = [path.resolve().parts[1:] for path in paths]
    for length in range(1, max(map(len, parts)) + 1):
        ends = ["/".join(each[-length:]) for each in parts]
        if len(set(ends)) == len(set(parts)):
            break
    return ends


def under(prefix: str, cases: Sequence[Case]) -> list[Case]:
    return [replace(case, name=f"{prefix}/{case.name}") for case in cases] if prefix else list(cases)


def merged(sets: Sequence[Sequence[Case]]) -> list[Case]:
    """An image that an earlier set has is taken once. Equal IDs stay one patient: splitting one would leak."""
    cases: list[Case] = []
    for each in sets:
        earlier = set(map(_identity, cases))
        cases += [case for case in each if not earlier or _identity(case) not in earlier]
    return cases


def _identity(case: Case) -> tuple[Path, str, str]:
    return case.image.resolve(), case.series, _class_key(case.label)


def with_one_spelling(cases: Sequence[Case]) -> list[Case]:
    """`Glioma`, `glioma` and `glioma_tumor` are one class, under its commonest spelling."""
    counts = Counter(case.label for case in cases)
    spellings: dict[str, str] = {}
    for label, _ in counts.most_common():
        spellings.setdefault(_class_key(label), label)
    chosen = {label: spellings[_class_key(label)] for label in counts}
    return [
        case if chosen[case.label] == case.label else replace(case, label=chosen[case.label])
        for case in cases
    ]


def _class_key(label: str) -> str:
    key = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
    key = re.sub(r"(?<=[^\W\d])[\s_-]+(?=[^\W\d])", "", key).replace("tumour", "tumor")
    return re.sub(r"(?<=oma)tumor$|(?<=pituitary)tumor$", "", key)
