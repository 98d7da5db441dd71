"""Evaluate a recipe, then save it as a model of all the data, with those scores on its card."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from core.base.cluster import using_cluster
from core.cli import learning_options
from core.datasets.protecting import protect_inputs


def add_arguments(parser: ArgumentParser) -> None:
    learning_options.add_arguments(parser)
    parser.add_argument("-o", "--output", metavar="MODEL", type=Path, required=True, help="usually X.cxmodel")


def run(arguments: Namespace) -> None:
    from core.cli.results import print_run
    from core.evaluation.running import evaluate
    from core.models.files import save_model
    from core.models.training import model_of

    recipe = learning_options.recipe_from(arguments, arguments.recipe, arguments.classifier)
    dataset, protocol = learning_options.data_and_protocol(arguments)
    protect_inputs([arguments.output], dataset, Path(arguments.recipe))
    with using_cluster(arguments.scheduler):
        result = evaluate(dataset, recipe, protocol, use_cache=arguments.use_cache)
    save_model(arguments.output, model_of(result))
    print_run(result)
