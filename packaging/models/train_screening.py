"""Trains the network that says what kind of image it sees, and which way is up."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from augmenting import (
    NO_TYPE,
    Framed,
    frame_item,
    grafted,
    rescanned,
    stripped,
    uniform,
    warp_grid,
    with_other_scalp,
)
from corpus import tumour_free_images, tumour_slices
from decoys import decoy
from fitting import Residual, convolution, fast_arithmetic, fit
from scipy import ndimage
from torch import nn
from torch.nn import functional

from core.segmentation.network_kinds import SCREENING_SIDE, ImageKind

BATCH = 48
KINDS = list(ImageKind)
SHARES = (0.36, 0.19, 0.25, 0.06, 0.14)
# Model-labelled from thumbnails: the kind of one image of each set of copies. Unclear ones are left out.
SEQUENCES = Path(__file__).with_name("sequences.csv")


class ScreeningNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(4, 32, size=4, stride=2),
            convolution(32, 32),
            convolution(32, 64, stride=2),
            Residual(64),
            convolution(64, 96, stride=2),
            Residual(96),
            convolution(96, 128, stride=2),
        )
        self.head = nn.Linear(128, len(KINDS) + 4)

    def forward(self, pictures: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Logits of the kind, and of how many quarter turns (as `rot90`) the picture is from upright."""
        values = functional.pixel_unshuffle(pictures - 1, 2).contiguous(memory_format=torch.channels_last)
        logits = self.head(self.body(values).mean((2, 3)))
        return logits[:, : len(KINDS)], logits[:, len(KINDS) :]


def images_by_kind(data: Path, part: str) -> tuple[dict[ImageKind, list[Framed]], list[Framed]]:
    """The tumour-free images of each kind, and Cheng's slices."""
    with SEQUENCES.open(newline="") as table:
        kinds = {data / "sartaj" / row["image"]: ImageKind(row["kind"]) for row in csv.DictReader(table)}
    free = defaultdict(list)
    for item in tumour_free_images(data):
        if item.part == part and item.image in kinds:
            free[kinds[item.image]].append(frame_item(item))
    return free, [frame_item(item) for item in tumour_slices(data) if item.part == part]


class Batches:
    def __init__(self, data: Path) -> None:
        self.random = np.random.default_rng(0)
        self.free, self.tumours = images_by_kind(data, "train")
        peaks = [np.percentile(one.picture[one.lesion > 0.5], 85) for one in self.tumours]
        self.enhancing = [one for one, peak in zip(self.tumours, peaks, strict=True) if peak > 1.6]
        self.dull = [one for one, peak in zip(self.tumours, peaks, strict=True) if peak < 1.15]
        pictures = (decoy(self.pick(self.tumours).picture, self.random) for _ in range(2500))
        blank = np.zeros_like(self.tumours[0].lesion)
        self.free[ImageKind.NOT_BRAIN] = [Framed(picture, blank, blank, NO_TYPE) for picture in pictures]

    def pick(self, images: list[Framed]) -> Framed:
        return images[self.random.integers(len(images))]

    def one(self, kind: ImageKind) -> Framed:
        """Every kind is shown with and without a lesion, so that a lesion alone tells nothing."""
        chance = self.random.random()
        if kind is ImageKind.CONTRAST_T1 and chance > 0.08:
            if chance > 0.3:
                return self.pick(self.tumours)
            # An enhancing lesion is what shows contrast, whichever scanner made the T1 image.
            host = self.pick(self.free[ImageKind.PLAIN_T1])
            both = grafted(host, self.pick(self.enhancing), self.random)
            return self.pick(self.tumours) if both is host else both
        host = self.pick(self.free[kind])
        if chance < 0.5 or kind is ImageKind.NOT_BRAIN:
            return host
        if kind is ImageKind.PLAIN_T1:
            return grafted(host, self.pick(self.dull), self.random)
        donor = self.pick(self.tumours)
        if self.random.random() < 0.7:
            glow = ndimage.uniform_filter(donor.lesion, 7) * self.random.uniform(0.4, 1.2)
            donor = replace(donor, picture=1 + glow + (donor.picture - 1) * self.random.uniform(-0.4, 0.4))
        return grafted(host, donor, self.random)

    def draw(self) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        kinds = self.random.choice(len(KINDS), BATCH, p=SHARES)
        brains = kinds != KINDS.index(ImageKind.NOT_BRAIN)
        chosen = [self.one(KINDS[kind]) for kind in kinds]
        is_mri = brains & (kinds != KINDS.index(ImageKind.CT))
        chosen = [
            with_other_scalp(one, self.random) if mri and self.random.random() < 0.6 else one
            for one, mri in zip(chosen, is_mri, strict=True)
        ]
        strip = is_mri & (self.random.random(BATCH) < 0.22)
        chosen = [
            stripped(one, self.random) if bare else one for one, bare in zip(chosen, strip, strict=True)
        ]
        zoom = uniform(BATCH, -0.2, 0.15).exp() * torch.from_numpy(np.where(strip, 1.18, 1)).float()
        pictures = torch.from_numpy(np.stack([one.picture for one in chosen]))[:, None]
        grid = warp_grid(zoom, SCREENING_SIDE)
        pictures = rescanned(functional.grid_sample(pictures, grid, align_corners=False))
        turns = self.random.integers(4, size=BATCH)
        turned = [picture.rot90(int(turn), (1, 2)) for picture, turn in zip(pictures, turns, strict=True)]
        return (
            torch.stack(turned),
            torch.from_numpy(kinds),
            torch.from_numpy(np.where(brains, turns, NO_TYPE)),
        )


def batch_loss(network: nn.Module, batches: Batches) -> torch.Tensor:
    pictures, kinds, turns = batches.draw()
    with fast_arithmetic():
        outputs = network(pictures)
    losses = [
        functional.cross_entropy(logits.float(), truth, ignore_index=NO_TYPE, label_smoothing=0.02)
        for logits, truth in zip(outputs, (kinds, turns), strict=True)
    ]
    return losses[0] + 0.5 * losses[1]


@torch.no_grad()
def validation_scores(network: nn.Module, images: dict[ImageKind, list[Framed]]) -> str:
    scores = []
    for kind, framed in images.items():
        pictures = torch.from_numpy(np.stack([one.picture for one in framed]))[:, None]
        kinds, turns = network(
            functional.interpolate(pictures, SCREENING_SIDE, mode="bilinear", antialias=True)
        )
        right, upright = int((kinds.argmax(1) == KINDS.index(kind)).sum()), int((turns.argmax(1) == 0).sum())
        scores.append(f"{kind} {right} right and {upright} upright of {len(framed)}")
    return ", ".join(scores)


def train(network: nn.Module, data: Path, minutes: float) -> Iterator[tuple[nn.Module, str]]:
    batches = Batches(data)
    validation, tumours = images_by_kind(data, "validation")
    validation[ImageKind.CONTRAST_T1] += tumours
    for average, progress in fit(network, lambda: batch_loss(network, batches), minutes, reports=4):
        yield average, f"{progress}; validation {validation_scores(average, validation)}"
