"""Count a data set's classes and patients, and find what could flatter a score on it.

That is exact and near copies, copies with different labels or across a given split,
and file properties that predict the class.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from core.cli.options import add_settings, open_input
from core.cli.output import list_left_out, print_json, print_table
from core.datasets.dataset import Reading
from core.evaluation.audit import Audit, Indices, audit_dataset
from core.evaluation.audit_findings import findings, summary

_SETS_SHOWN = 3
_NAMES_SHOWN = 4


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", metavar="DATASET", type=Path, nargs="+", help="several are merged")
    parser.add_argument("--json", action="store_true", help="print one JSON document, with every copy")
    parser.add_argument("--no-cache", dest="use_cache", action="store_false", help="use no cache")
    add_settings(parser, Reading, "reading")


def run(arguments: Namespace) -> None:
    audit = audit_dataset(open_input(arguments), use_cache=arguments.use_cache)
    if arguments.json:
        print_json(_document(audit))
        return
    print(f"{audit.dataset.name}: {summary(audit)}", f"Groups: {audit.grouping.heading}", "", sep="\n")
    if audit.classes:
        rows = [
            (name, f"{count.images:,}", f"{count.patients:,}" if count.patients else "-", f"{count.groups:,}")
            for name, count in audit.classes.items()
        ]
        print_table([("Class", "Images", "Patients", "Groups"), *rows])
        print()
    for finding in findings(audit):
        print("Warning:" if finding.is_warning else "Fine:   ", finding.text)
        for each in finding.copy_sets[:_SETS_SHOWN]:
            names = _names(audit, each.cases[:_NAMES_SHOWN]) + ["…"] * (len(each.cases) > _NAMES_SHOWN)
            print(" " * 10, (" = " if each.exact else " ~ ").join(names))
        if (more := len(finding.copy_sets) - _SETS_SHOWN) > 0:
            print(" " * 10, f"and {more:,} more, which --json lists")
    list_left_out(audit.dataset.problems)


def _names(audit: Audit, indices: Indices) -> list[str]:
    return [audit.dataset.cases[at].name for at in indices]


def _document(audit: Audit) -> dict[str, Any]:
    split = audit.split
    return {
        "images": audit.total.images,
        "distinct_images": audit.distinct_images,
        "near_copies": audit.near_copies,
        "patients": audit.total.patients,
        "groups": audit.total.groups,
        "heading": audit.grouping.heading,
        "synthetic": audit.dataset.synthetic,
        "classes": audit.classes,
        "warnings": [finding.text for finding in findings(audit) if finding.is_warning],
        "shortcuts": audit.shortcuts,
        "split": split
        and {
            "test_images": split.test_images,
            "exact_copy_in_training": _names(audit, split.exact),
            "copy_in_training": _names(audit, split.copies),
            "group_in_training": _names(audit, split.grouped),
        },
        "copy_sets": [
            {
                "images": _names(audit, each.cases),
                "exact": each.exact,
                "labels": each.labels,
                "patients": each.patients,
                "crosses_split": each.crosses_split,
            }
            for each in audit.copy_sets
        ],
        "neighbours": [_names(audit, each.cases) for each in audit.neighbours],
        "blank": _names(audit, audit.blank),
        "left_out": audit.dataset.problems,
    }
