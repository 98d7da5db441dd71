"""Score a recipe on a data set. By default no patient is on both sides of a split."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from core.base.cluster import using_cluster
from core.base.settings import changed
from core.cli import learning_options
from core.cli.output import list_left_out, print_json
from core.datasets.protecting import protect_inputs


def add_arguments(parser: ArgumentParser) -> None:
    learning_options.add_arguments(parser)
    parser.add_argument(
        "--beside-paper", action="store_true", help="run the paper's protocol too, and show both"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON document")
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=Path, help="save the run, its report, CSV and plots"
    )


def run(arguments: Namespace) -> None:
    from core.cli.results import print_run, run_document
    from core.evaluation.cohort import gather
    from core.evaluation.running import evaluate_cohort

    recipe = learning_options.recipe_from(arguments, arguments.recipe, arguments.classifier)
    dataset, protocol = learning_options.data_and_protocol(arguments)
    if arguments.output:
        from core.reports.export import export_run, run_files

        protect_inputs(run_files(arguments.output), dataset, Path(arguments.recipe))
    with using_cluster(arguments.scheduler):
        cohort = gather(dataset, recipe.features, recipe.classes, use_cache=arguments.use_cache)
        result = evaluate_cohort(cohort, recipe, protocol)
        paper = (
            evaluate_cohort(cohort, recipe, changed(protocol, kind="paper"))
            if arguments.beside_paper
            else None
        )
    if arguments.output:
        export_run(arguments.output, result, paper=paper)
    if arguments.json:
        list_left_out(result.dataset.problems)
        print_json(run_document(result) | ({"paper": run_document(paper)} if paper else {}))
        return
    print_run(result)
    if paper:
        print("\n")
        print_run(paper)
