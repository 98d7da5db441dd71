"""An audit in sentences, the same for the window, the report and the command."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from core.base.words import counted
from core.evaluation.audit import Audit, CopySet
from core.evaluation.audit_shortcuts import TOGETHER

Topic = Literal["left_out", "patients", "copies", "labels", "identities", "split", "blank", "shortcuts"]


@dataclass(frozen=True)
class Finding:
    topic: Topic
    is_warning: bool
    text: str
    """Names no file and no patient."""
    copy_sets: tuple[CopySet, ...] = ()
    """The images behind it, to show side by side."""


def summary(audit: Audit) -> str:
    total = audit.total
    parts = [counted(total.images, "image"), f"{audit.distinct_images:,} distinct"]
    parts += [counted(total.patients, "patient")] if total.patients else []
    parts += [counted(total.groups, "group")] if total.groups != total.patients else []
    return ("Synthetic data. " if audit.dataset.synthetic else "") + ", ".join(parts)


def findings(audit: Audit) -> list[Finding]:
    """Warnings first. A check that passed says so too."""
    found = [*_files(audit), *_copies(audit), *_split(audit), *_shortcuts(audit)]
    return sorted(found, key=lambda finding: not finding.is_warning)


def _files(audit: Audit) -> Iterator[Finding]:
    if problems := audit.dataset.problems:
        yield Finding("left_out", True, f"Left out: {counted(len(problems), 'file')} that cannot be used.")
    if audit.blank:
        yield Finding("blank", True, f"Blank: {counted(len(audit.blank), 'image')} of one value throughout.")
    if audit.classes and (unlabelled := sum(not case.label for case in audit.dataset.cases)):
        yield Finding("labels", True, f"No class: {counted(unlabelled, 'image')}.")
    if unknown := sum(not case.patient for case in audit.dataset.cases):
        yield Finding(
            "patients",
            True,
            f"No patient ID: {counted(unknown, 'image')}. Copies are kept together, but other slices "
            "of one patient may fall on both sides of a split and flatter the score.",
        )


def _copies(audit: Audit) -> Iterator[Finding]:
    if audit.neighbours:
        text = f"Nearly equal within one patient, as neighbouring slices are: {_in_sets(audit.neighbours)}."
        yield Finding("copies", False, text, audit.neighbours)
    if not audit.copy_sets:
        yield Finding(
            "copies", False, f"No {'other ' if audit.neighbours else ''}image is a copy of another."
        )
        return
    exact = audit.total.images - audit.distinct_images
    yield Finding(
        "copies",
        True,
        f"Copies: {exact:,} exact and {audit.near_copies:,} near (re-encoded, resized or mirrored). "
        "Grouped folds keep them on one side.",
        audit.copy_sets,
    )
    if mixed := tuple(each for each in audit.copy_sets if len(each.labels) > 1):
        yield Finding("labels", True, f"Copies with different labels: {_in_sets(mixed)}.", mixed)
    if shared := tuple(each for each in audit.copy_sets if each.patients > 1):
        yield Finding("identities", True, f"Copies under different patient IDs: {_in_sets(shared)}.", shared)


def _split(audit: Audit) -> Iterator[Finding]:
    split = audit.split
    if split is None:
        return
    if not split.grouped:
        yield Finding(
            "split", False, "No test image has a copy or a known patient among the training images."
        )
        return
    kin = "a patient" if audit.grouping.basis == "patients" else "a group"
    parts = [f"{len(split.copies):,} have a copy ({len(split.exact):,} exact)"] if split.copies else []
    if others := len(split.grouped) - len(split.copies):
        parts.append(f"{others:,}{' more' if parts else ''} have {kin}")
    text = f"The given split leaks: of {counted(split.test_images, 'test image')}, {' and '.join(parts)}"
    crossing = tuple(each for each in audit.copy_sets if each.crosses_split)
    yield Finding("split", True, f"{text} among the training images.", crossing)


def _shortcuts(audit: Audit) -> Iterator[Finding]:
    if len(audit.classes) < 2:
        return
    telling = [each for each in audit.shortcuts if each.predicts]
    if not telling:
        yield Finding(
            "shortcuts", False, "No size, format or other file property was found to predict the class."
        )
        return
    alone = ", ".join(
        f"{each.name} {each.balanced_accuracy:.0%}" for each in telling if each.name != TOGETHER
    )
    yield Finding(
        "shortcuts",
        True,
        f"File properties alone predict the class: {telling[0].balanced_accuracy:.0%} balanced accuracy where "
        f"chance is {telling[0].chance:.0%}{f' ({alone})' if alone else ''}. "
        "A classifier may learn the source, not the disease.",
    )


def _in_sets(sets: Sequence[CopySet]) -> str:
    return f"{sum(len(each.cases) for each in sets):,} images in {counted(len(sets), 'set')}"
