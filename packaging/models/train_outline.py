"""Trains the network that outlines a lesion and guesses its type."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from augmenting import (
    NO_TYPE,
    Framed,
    frame_item,
    frame_slice,
    grafted,
    healthy_side,
    rescanned,
    stripped,
    uniform,
    warp_grid,
)
from corpus import Item, study_slices, tumour_free_images, tumour_slices
from fitting import Residual, convolution, fast_arithmetic, fit
from torch import nn
from torch.nn import functional

from core.opinion.type_model import CLASSES
from core.segmentation.network_frame import SIDE

BATCH = 24
WIDTHS = (32, 64, 128, 160)
Batch = tuple[torch.Tensor, torch.Tensor, torch.Tensor]
"""Pictures, their lesions at half the size, and their classes."""


class OutlineNetwork(nn.Module):
    """A residual U-Net that works at a quarter of the input's resolution and below."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = convolution(4, WIDTHS[0], size=4, stride=2)
        steps = list(pairwise(WIDTHS))
        self.down = nn.ModuleList(
            [Residual(WIDTHS[0])]
            + [nn.Sequential(convolution(fine, coarse, stride=2), Residual(coarse)) for fine, coarse in steps]
        )
        self.whole = nn.Conv2d(WIDTHS[-1], WIDTHS[-1], 1)
        self.narrow = nn.ModuleList(convolution(coarse, fine, size=1) for fine, coarse in steps)
        self.up = nn.ModuleList(convolution(fine, fine) for fine, _ in steps)
        self.lesion = nn.Conv2d(WIDTHS[0], 4, 3, padding=1)
        self.coarse = nn.Conv2d(WIDTHS[1], 1 + len(CLASSES), 1)
        for head in (self.lesion, self.coarse):
            nn.init.constant_(head.bias, -3)

    def forward(self, pictures: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Lesion logits at half resolution; lesion and type logits at an eighth."""
        values = functional.pixel_unshuffle(pictures - 1, 2).contiguous(memory_format=torch.channels_last)
        values, skips = self.stem(values), []
        for stage in self.down:
            values = stage(values)
            skips.append(values)
        values = values + self.whole(values.mean((2, 3), keepdim=True))
        for level in (2, 1, 0):
            values = functional.interpolate(self.narrow[level](values), scale_factor=2.0)
            values = skips[level] = self.up[level](values + skips[level])
        return functional.pixel_shuffle(self.lesion(values), 2), self.coarse(skips[1])


class Batches:
    def __init__(self, data: Path) -> None:
        self.random = np.random.default_rng(0)
        items = [item for item in tumour_slices(data) if item.part == "train"]
        self.tumours = [frame_item(item) for item in items]
        self.weights = draw_weights(items)
        self.mirrored = [side for one in self.tumours if (side := healthy_side(one))]
        distinct = {item.group: item for item in tumour_free_images(data) if item.part == "train"}
        self.free = [frame_item(item) for item in distinct.values()]
        self.free += [frame_slice(pixels, np.zeros(pixels.shape, bool)) for pixels in study_slices(data)]

    def tumour(self) -> Framed:
        return self.tumours[self.random.choice(len(self.tumours), p=self.weights)]

    def one(self) -> Framed:
        if self.random.random() < 0.74:
            return self.tumour()
        hosts = self.mirrored if self.random.random() < 0.45 else self.free
        host = hosts[self.random.integers(len(hosts))]
        donor = self.tumour()
        if self.random.random() < 0.5 and CLASSES[donor.kind] != "pituitary":
            return grafted(host, donor, self.random)
        return host

    def draw(self) -> Batch:
        strip = self.random.random(BATCH) < 0.15
        chosen = [stripped(self.one(), self.random) if bare else self.one() for bare in strip]
        zoom = uniform(BATCH, -0.2, 0.25).exp() * torch.from_numpy(np.where(strip, 1.15, 1)).float()
        return as_batch(chosen, zoom, SIDE)


def draw_weights(items: list[Item]) -> np.ndarray:
    """Patients with many slices must not drown the others, and gliomas are the hard outlines."""
    slices = Counter(item.group for item in items)
    weights = np.array(
        [slices[item.group] ** -0.4 * (1.4 if item.label == "glioma" else 1) for item in items]
    )
    return weights / weights.sum()


def as_batch(chosen: list[Framed], zoom: torch.Tensor, side: int) -> Batch:
    grid = warp_grid(zoom, side)
    pictures = torch.from_numpy(np.stack([one.picture for one in chosen]))[:, None]
    lesions = torch.from_numpy(np.stack([one.lesion for one in chosen]))[:, None]
    half_grid = (grid[:, ::2, ::2] + grid[:, 1::2, 1::2]) / 2
    return (
        rescanned(functional.grid_sample(pictures, grid, align_corners=False)),
        functional.grid_sample(lesions, half_grid, align_corners=False),
        torch.tensor([one.kind for one in chosen]),
    )


def outline_loss(logits: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
    chance = logits.sigmoid()
    overlap, total = (chance * truth).sum((1, 2, 3)), (chance + truth).sum((1, 2, 3))
    slack = truth[0].numel() / 1000
    dice = (2 * overlap + slack) / (total + slack)
    return 4 * functional.binary_cross_entropy_with_logits(logits, truth) + 1 - dice.mean()


def batch_loss(network: nn.Module, batch: Batch) -> torch.Tensor:
    pictures, lesions, kinds = batch
    with fast_arithmetic():
        fine, coarse = network(pictures)
    fine, coarse = fine.float(), coarse.float()
    share = functional.avg_pool2d(lesions, 4)
    pooled = (coarse[:, 1:] * share).sum((2, 3)) / (share.sum((2, 3)) + 1e-3)
    typing = functional.cross_entropy(pooled, kinds, ignore_index=NO_TYPE, label_smoothing=0.05)
    return outline_loss(fine, lesions) + 0.3 * outline_loss(coarse[:, :1], share) + 0.3 * typing


@torch.no_grad()
def validation_scores(network: nn.Module, slices: list[Framed], side: int) -> str:
    dice, right = [], []
    for one in slices:
        picture = functional.interpolate(torch.tensor(one.picture)[None, None], side, mode="bilinear")
        fine, coarse = network(picture)
        found = functional.interpolate(fine, len(one.lesion), mode="bilinear")[0, 0].numpy() > 0
        dice.append(2 * (found * one.lesion).sum() / (found.sum() + one.lesion.sum()))
        right.append(int((coarse[0, 1:] * coarse[0, :1].sigmoid()).sum((1, 2)).argmax()) == one.kind)
    kinds = np.array([one.kind for one in slices])
    by_class = [f"{name} {np.mean(dice, where=kinds == kind):.3f}" for kind, name in enumerate(CLASSES)]
    return f"Dice {np.mean(dice):.3f} ({', '.join(by_class)}), type {np.mean(right):.3f}"


def train(network: nn.Module, data: Path, minutes: float) -> Iterator[tuple[nn.Module, str]]:
    batches = Batches(data)
    validation = [frame_item(item) for item in tumour_slices(data) if item.part == "validation"]
    for average, progress in fit(network, lambda: batch_loss(network, batches.draw()), minutes, reports=16):
        yield average, f"{progress}; validation {validation_scores(average, validation, SIDE)}"
