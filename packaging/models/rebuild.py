"""Rebuilds the bundled models in resources/models from the public data, then scores them.

uv run --with torch --with onnxscript python packaging/models/rebuild.py DATA
"""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
import train_closeup
import train_outline
import train_screening
import train_types
from exporting import export
from score import score_models
from torch import nn

from core.segmentation.network_frame import SIDE
from core.segmentation.network_kinds import SCREENING_SIDE
from core.segmentation.network_looks import CLOSE_SIDE

Training = Callable[[nn.Module, Path, float], Iterator[tuple[nn.Module, str]]]


def rebuild(data: Path, minutes: float) -> None:
    def trained(name: str, network: nn.Module, train: Training, share: float, side: int) -> nn.Module:
        for average, progress in train(network, data, share * minutes):  # noqa: B007
            print(f"{name}: {progress}", flush=True)
        export(name, average, side)
        return average

    torch.manual_seed(0)
    trained("screening", train_screening.ScreeningNetwork(), train_screening.train, 0.12, SCREENING_SIDE)
    outline = trained("outline", train_outline.OutlineNetwork(), train_outline.train, 0.73, SIDE)
    trained("closeup", outline.train(), train_closeup.train, 0.15, CLOSE_SIDE)
    train_types.train(data)
    score_models(data, recording=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--minutes", type=float, default=115, help="for the three networks together")
    rebuild(**vars(parser.parse_args()))
