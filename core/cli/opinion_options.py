"""The model that `predict` and `report` use."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.opinion.judge import Judge


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, help="a model from 'train' (default: the bundled model)")


def judge_from(arguments: Namespace) -> "Judge | None":
    """None leaves the choice to each image. A damaged file is refused here, before any image is blamed."""
    from core.models.files import load_model
    from core.opinion.bundled import BundledJudge
    from core.opinion.trained import TrainedJudge
    from core.segmentation.network_files import load_networks

    load_networks()
    if arguments.model:
        return TrainedJudge(load_model(arguments.model))
    _ = BundledJudge().about
    return None
