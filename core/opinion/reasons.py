"""Why a model answered as it did: what drove it, and where the lesion lies among each class."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.features.lesion_columns import FAMILIES, ZONES, lesion_columns

PERCENTILES = (5, 25, 50, 75, 95)
# The lesion-context measures that a reader can check by eye, with the words for their two ends.
READABLE = {
    "intensity_Core_P50": ("Brightness of the core", "dark", "bright"),
    "intensity_Body_Spread": ("Evenness inside", "even", "patchy"),
    "shape_Size": ("Size", "small", "large"),
    "place_LeastDepth": ("Depth under the scalp", "shallow", "deep"),
}


@dataclass(frozen=True)
class Driver:
    title: str
    share: float
    """Of the sum of all its kind's effects. Negative where it spoke against the leading class."""


@dataclass(frozen=True, eq=False)
class Standing:
    """One measure of the lesion beside the training cases."""

    title: str
    ends: tuple[str, str]
    value: float
    by_class: np.ndarray
    """A row of PERCENTILES for each class."""

    def scaled(self) -> tuple[float, np.ndarray]:
        """Both on a scale from 0 to 1 that holds them all."""
        low, high = min(self.by_class.min(), self.value), max(self.by_class.max(), self.value)
        span = (high - low) or 1
        return float((self.value - low) / span), (self.by_class - low) / span


@dataclass(frozen=True)
class Why:
    families: tuple[Driver, ...]
    """The strongest for the leading class first."""
    zones: tuple[Driver, ...]
    """From the core outward. Empty for a model that has no zones."""
    standings: tuple[Standing, ...]

    def strongest(self, count: int) -> list[Driver]:
        """The families with most effect, for or against, in their order."""
        kept = sorted(self.families, key=lambda driver: -abs(driver.share))[:count]
        return [driver for driver in self.families if driver in kept]


def margin(logits: np.ndarray, leader: int) -> np.ndarray:
    """How far the leading class is ahead of the mean of the others."""
    return logits[..., leader] - np.delete(logits, leader, axis=-1).mean(axis=-1)


def drivers(
    margin_of: Callable[[np.ndarray], np.ndarray],
    values: np.ndarray,
    usual: np.ndarray,
    columns: Sequence[str],
    others: Mapping[str, float],
) -> tuple[tuple[Driver, ...], tuple[Driver, ...]]:
    """Families and zones, by how much of the margin goes when their features take their usual values.

    `values` has a row a slice. `others` are effects that do not pass through the features.
    """
    parts = [name.split("_") for name in columns]
    zoned = set(lesion_columns())
    family = np.array([each[0] for each in parts])
    zone = np.array([each[1] if name in zoned else "" for name, each in zip(columns, parts, strict=True)])
    families = {FAMILIES.get(name, name): family == name for name in dict.fromkeys(family.tolist())}
    zones = {title: zone == name for name, title in ZONES.items() if name in zone}
    hidden = np.array([np.zeros(len(columns), bool), *families.values(), *zones.values()])
    variants = np.where(hidden[:, None], usual, values).astype(values.dtype)
    margins = margin_of(variants.reshape(-1, len(columns))).reshape(len(hidden), -1).mean(axis=1)
    effects = (margins[0] - margins[1:]).tolist()
    by_family = _shares(dict(zip(families, effects, strict=False)) | dict(others))
    by_zone = _shares(dict(zip(zones, effects[len(families) :], strict=True)))
    return tuple(sorted(by_family, key=lambda driver: -driver.share)), by_zone


def class_percentiles(values: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """(column, class, percentile)."""
    each = [np.percentile(values[labels == label], PERCENTILES, axis=0) for label in np.unique(labels)]
    return np.transpose(each, (2, 0, 1))


def standings(names: Sequence[str], values: np.ndarray, percentiles: np.ndarray) -> tuple[Standing, ...]:
    worded = [READABLE.get(name, (name, "low", "high")) for name in names]
    return tuple(
        Standing(title, (low, high), float(value), by_class)
        for (title, low, high), value, by_class in zip(worded, values, percentiles, strict=True)
    )


def _shares(effects: Mapping[str, float]) -> tuple[Driver, ...]:
    total = sum(map(abs, effects.values())) or 1
    return tuple(Driver(title, effect / total) for title, effect in effects.items())
