"""The options of the commands that learn: evaluate, compare and train."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from core.base.errors import UserError
from core.base.settings import changed
from core.cli import options
from core.datasets.dataset import Dataset, Reading
from core.evaluation.protocols import Protocol
from core.features.catalogue import FEATURE_SETS
from core.learning.catalogue import CLASSIFIERS, SELECTORS
from core.recipes.classes import Classes
from core.recipes.files import load_recipe, recipe_names
from core.recipes.recipe import PaperProtocol, Recipe


def add_arguments(parser: ArgumentParser, *, several: bool = False) -> None:
    parser.add_argument("inputs", metavar="DATASET", type=Path, nargs="+", help="several are merged into one")
    count: dict = {"nargs": "+", "action": "extend"} if several else {}
    parser.add_argument(
        "--recipe", required=True, help=f"{', '.join(recipe_names())}, or a TOML file", **count
    )
    parser.add_argument("--classifier", help="in place of the recipe's", **count)
    parser.add_argument(
        "--set", dest="sets", metavar="FEATURES", action="append", help="in place of the recipe's"
    )
    parser.add_argument(
        "--selector", action="append", help="in place of the recipe's; 'none' selects nothing"
    )
    parser.add_argument(
        "--column", action="append", help="a numeric column of the table that joins the features"
    )
    parser.add_argument("--test", metavar="DATASET", type=Path, nargs="+", help="an outside test set")
    options.add_computing(parser)
    options.add_settings(parser, Protocol, "protocol")
    options.add_settings(parser, Classes, "classes")
    options.add_settings(parser, Reading, "reading")
    parser.epilog = options.describe(FEATURE_SETS, SELECTORS, CLASSIFIERS)


def recipe_from(arguments: Namespace, name: str, classifier: str | None = None) -> Recipe:
    recipe = load_recipe(name)
    if classifier:
        recipe = replace(recipe, classifier=CLASSIFIERS.from_text(classifier))
    if arguments.sets:
        recipe = replace(recipe, features=tuple(map(FEATURE_SETS.from_text, arguments.sets)))
    if arguments.selector:
        chosen = [text for text in arguments.selector if text.lower() != "none"]
        recipe = replace(recipe, selectors=tuple(map(SELECTORS.from_text, chosen)))
    if arguments.kind == "paper":
        recipe = replace(recipe, paper=_paper_as_asked(recipe.paper, arguments))
    return replace(
        recipe,
        table_columns=tuple(arguments.column or recipe.table_columns),
        classes=changed(recipe.classes, **options.given(arguments, Classes)),
    )


def _paper_as_asked(paper: PaperProtocol, arguments: Namespace) -> PaperProtocol:
    """--folds and --test-fraction resize the paper's split. Its leaks stay."""
    if arguments.folds:
        paper = changed(paper, folds=arguments.folds, test_fraction=0)
    return changed(paper, test_fraction=arguments.test_fraction) if arguments.test_fraction else paper


def data_and_protocol(arguments: Namespace) -> tuple[Dataset, Protocol]:
    from core.datasets.opening import open_dataset
    from core.evaluation.cohort import with_outside_test

    protocol = options.settings_from(arguments, Protocol)
    if arguments.test and arguments.kind not in (None, "given"):
        raise UserError(f"--test is a split of its own, and cannot go with --protocol {arguments.kind}")
    holds_out = protocol.kind in ("hold-out", "paper")
    if arguments.test_fraction and not holds_out:
        raise UserError("--test-fraction needs --protocol hold-out, or paper")
    dataset = options.open_input(arguments)
    if not arguments.test:
        return dataset, protocol
    return with_outside_test(dataset, open_dataset(arguments.test, dataset.reading)), changed(
        protocol, kind="given"
    )
