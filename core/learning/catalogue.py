"""What a classifier and a selector are."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal

from core.base.catalogue import Catalogue, Declaration

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator
    from sklearn.pipeline import Pipeline

Scaling = Literal["standard", "min-max", "families", "none"]
SCALING_HELP = (
    "Standard gives each feature unit variance, and min-max the range 0 to 1. "
    "Families is standard, with equal weight for each family of features whatever its size."
)


@dataclass(frozen=True)
class Task:
    """What an estimator must know besides its own settings."""

    seed: int = 0
    balanced: bool = False
    """Whether each class counts equally, whatever its size."""
    columns: tuple[str, ...] = ()

    @property
    def class_weight(self) -> str | None:
        """`balanced`, as scikit-learn's estimators take it."""
        return "balanced" if self.balanced else None


class Classifier(Declaration, frozen=True):
    """Features to class probabilities."""

    weighs_classes: ClassVar[bool] = False
    """Whether it heeds `Task.balanced`. If not, its probabilities are divided by the classes' shares."""

    def estimator(self, task: Task) -> "BaseEstimator":
        """If it tunes anything, its `fit` takes `groups`, and its `chosen_` holds the parameters found."""
        raise NotImplementedError

    def feature_scaling(self) -> Scaling:
        return "standard"

    def build(self, task: Task = Task()) -> "Pipeline":
        from sklearn.pipeline import Pipeline

        from core.learning.scaling import scaler

        return Pipeline(
            [("scale", scaler(self.feature_scaling(), task.columns)), ("classify", self.estimator(task))]
        )


class Selector(Declaration, frozen=True):
    """Chooses columns."""

    def build(self, seed: int = 0) -> "BaseEstimator":
        """Has `fit(X, y, groups)` and `get_support`."""
        raise NotImplementedError


CLASSIFIERS = Catalogue("classifier", Classifier, "core.learning.classifiers")
SELECTORS = Catalogue("selector", Selector, "core.learning.selectors")
