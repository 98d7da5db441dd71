from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from core.learning.catalogue import Selector

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

Keep = Annotated[int, Meta(ge=1, le=100_000, description="How many features to keep, at most.")]


class Anova(Selector, frozen=True):
    """Keeps the features whose class means differ most, by one-way analysis of variance."""

    name = "anova"
    title = "ANOVA"
    rank = 30

    keep: Keep = 3

    def build(self, seed: int = 0) -> "BaseEstimator":
        from core.learning.selection import filters

        return filters.Anova(self.keep)


class Distinct(Selector, frozen=True):
    """Drops constant features, and those that repeat an earlier one."""

    name = "distinct"
    title = "Drop duplicates"
    rank = 10

    def build(self, seed: int = 0) -> "BaseEstimator":
        from core.learning.selection import filters

        return filters.Distinct()


class Correlation(Selector, frozen=True):
    """Drops the later of each pair of highly correlated features."""

    name = "correlation"
    title = "Drop correlated"
    rank = 20

    limit: Annotated[float, Meta(ge=0, le=1, description="The highest Pearson |r| that two may have.")] = 0.85

    def build(self, seed: int = 0) -> "BaseEstimator":
        from core.learning.selection import filters

        return filters.Uncorrelated(self.limit)
