"""Trains the network that redraws an outline close up. It starts from the outline network's weights."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from augmenting import STORED, Framed, frame_item, stripped, uniform
from corpus import Item, tumour_slices
from fitting import fit
from torch import nn
from train_outline import BATCH, Batch, as_batch, batch_loss, draw_weights, validation_scores

from core.segmentation.network_frame import find_frame
from core.segmentation.network_looks import CLOSE_SIDE, DETAIL, square_around

# Stored close-ups are wider than the network's, to leave room for tilting and shifting.
_WIDENING = 1.6


def close_up(item: Item, widening: float) -> Framed:
    pixels, whole = item.pixels(), frame_item(item)
    frame = find_frame(pixels)
    assert frame is not None
    lesion = frame.cut(item.region(), DETAIL)
    square = square_around(lesion >= 0.5, widening)
    picture, lesion, depth = (
        square.cut(values, STORED) for values in (frame.picture(pixels, DETAIL), lesion, whole.depth)
    )
    return replace(whole, picture=picture, lesion=lesion, depth=depth)


def train(network: nn.Module, data: Path, minutes: float) -> Iterator[tuple[nn.Module, str]]:
    random = np.random.default_rng(0)
    items = [item for item in tumour_slices(data) if item.part == "train"]
    lesions, weights = [close_up(item, _WIDENING) for item in items], draw_weights(items)
    validation = [close_up(item, 1) for item in tumour_slices(data) if item.part == "validation"]

    def draw() -> Batch:
        chosen = [lesions[index] for index in random.choice(len(lesions), BATCH, p=weights)]
        chosen = [stripped(one, random) if random.random() < 0.15 else one for one in chosen]
        # The first outline is often too large or too small, so the square's size must tell little.
        return as_batch(chosen, uniform(BATCH, -0.4, 0.4).exp() * _WIDENING, CLOSE_SIDE)

    for average, progress in fit(network, lambda: batch_loss(network, draw()), minutes, reports=8):
        yield average, f"{progress}; validation {validation_scores(average, validation, CLOSE_SIDE)}"
