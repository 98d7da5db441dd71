"""Write features as CSV: one row a case, `image` first."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from core.base.cluster import using_cluster
from core.cli import options
from core.cli.output import list_left_out
from core.datasets.protecting import protect_inputs
from core.features.catalogue import FEATURE_SETS


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    parser.add_argument(
        "--set", dest="sets", metavar="NAME", action="append", required=True, help="may repeat"
    )
    parser.add_argument("-o", "--output", metavar="X.csv", type=Path, required=True)
    options.add_computing(parser)
    parser.epilog = options.describe(FEATURE_SETS)


def run(arguments: Namespace) -> None:
    from core.evaluation.extraction import extract
    from core.reports.tables import write_numbers

    feature_sets = [FEATURE_SETS.from_text(text) for text in arguments.sets]
    dataset = options.open_input(arguments)
    protect_inputs([arguments.output], dataset)
    with using_cluster(arguments.scheduler):
        table = extract(dataset, feature_sets, use_cache=arguments.use_cache)
    columns, values = table.joined(feature_sets)
    write_numbers(arguments.output, ["image", *columns], [case.name for case in table.cases], values)
    list_left_out(table.problems)
