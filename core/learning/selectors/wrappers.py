from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta

from core.learning.catalogue import Selector
from core.learning.classifiers.neighbours import Neighbours, Weights
from core.learning.selectors.filters import Keep

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator


class Rfe(Selector, frozen=True):
    """Repeatedly fits a logistic regression and drops the feature that it leans on least."""

    name = "rfe"
    title = "Recursive elimination"
    rank = 40

    keep: Keep = 20

    def build(self, seed: int = 0) -> "BaseEstimator":
        from core.learning.selection.elimination import RecursiveElimination

        return RecursiveElimination(self.keep)


class IChi2(Selector, frozen=True):
    """Ranks features by chi-squared, and keeps the count with which Manhattan kNN makes fewest errors."""

    name = "ichi2"
    title = "IChi2"

    fewest: Annotated[int, Meta(ge=1, le=10_000, description="The smallest count of features to try.")] = 50
    most: Annotated[int, Meta(ge=1, le=10_000, description="The largest count of features to try.")] = 1000
    statistic: Annotated[
        Literal["sums", "bins"],
        Meta(
            description="Sums compares the classes' totals of a scaled feature, as scikit-learn does. "
            "Bins tests ten bins of it against the class, as MATLAB does."
        ),
    ] = "sums"
    neighbours: Neighbours = 1
    weights: Weights = "equal"
    folds: Annotated[int, Meta(ge=2, le=20, description="Inner folds on which errors are counted.")] = 10

    def __post_init__(self) -> None:
        if self.fewest > self.most:
            raise ValueError(f"'fewest' ({self.fewest}) is above 'most' ({self.most})")

    def build(self, seed: int = 0) -> "BaseEstimator":
        from core.learning.selection.ichi2 import IterativeChi2

        return IterativeChi2(
            self.fewest, self.most, self.statistic, self.neighbours, self.weights, self.folds, seed
        )
