"""Score a grid of recipes by classifiers on the same folds, and test each cell against the best."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from core.base.cluster import using_cluster
from core.base.errors import UserError
from core.cli import learning_options
from core.cli.output import list_left_out, print_json, print_table
from core.datasets.protecting import protect_inputs
from core.learning.catalogue import CLASSIFIERS
from core.recipes.varying import variations

if TYPE_CHECKING:
    from core.evaluation.comparison import Comparison


def add_arguments(parser: ArgumentParser) -> None:
    learning_options.add_arguments(parser, several=True)
    parser.add_argument("--vary", metavar="KEY=A,B", action="append", default=[], help="a row for each value")
    parser.add_argument("--grid", action="store_true", help="the rows and columns of the paper's own table")
    parser.add_argument("--json", action="store_true", help="print one JSON document")
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, help="save the table and its heat map")


def run(arguments: Namespace) -> None:
    from core.evaluation.comparison import compare

    recipes = [learning_options.recipe_from(arguments, name) for name in arguments.recipe]
    vary = dict(map(_key_and_values, arguments.vary))
    rows = [
        row for each in recipes for row in variations(each, (each.grid.vary if arguments.grid else {}) | vary)
    ]
    names = arguments.classifier or (recipes[0].grid.classifiers if arguments.grid else [])
    classifiers = [CLASSIFIERS.from_text(name) for name in names]
    dataset, protocol = learning_options.data_and_protocol(arguments)
    if arguments.output:
        from core.reports.export import comparison_files, export_comparison

        protect_inputs(comparison_files(arguments.output), dataset, *map(Path, arguments.recipe))
    with using_cluster(arguments.scheduler):
        comparison = compare(dataset, rows, classifiers, protocol, use_cache=arguments.use_cache)
    if arguments.output:
        export_comparison(arguments.output, comparison)
    (_as_json if arguments.json else _as_text)(comparison)


def _key_and_values(text: str) -> tuple[str, list[str]]:
    key, _, values = text.partition("=")
    if not values:
        raise UserError(f"--vary {text}: should read key=value,value")
    return key.strip(), [value.strip() for value in values.split(",")]


def _as_json(comparison: "Comparison") -> None:
    from core.cli.results import run_facts, scores_document
    from core.evaluation.comparison import BEST_OF_MANY

    cells = [
        {"recipe": name, "classifier": cell.run.recipe.classifier.name, "p_value": cell.p_value}
        | scores_document(cell.scores)
        for name, row in zip(comparison.rows, comparison.cells, strict=True)
        for cell in row
    ]
    list_left_out(comparison.best.run.dataset.problems)
    print_json(run_facts(comparison.best.run) | {"cells": cells, "caution": BEST_OF_MANY})


def _as_text(comparison: "Comparison") -> None:
    from core.cli.results import print_heading
    from core.evaluation.comparison import BEST_OF_MANY
    from core.reports.numbers import p_text

    print_heading(comparison.best.run)
    table = [["Accuracy", *comparison.columns]]
    for name, row in zip(comparison.rows, comparison.cells, strict=True):
        table.append([name, *(f"{cell.accuracy:.1%}" for cell in row)])
        table.append(["", *(p_text(cell.p_value) for cell in row)])
    print()
    print_table(table)
    print(f"\n{BEST_OF_MANY}")
