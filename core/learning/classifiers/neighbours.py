from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta

from core.learning.catalogue import SCALING_HELP, Classifier, Scaling, Task

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

Neighbours = Annotated[int, Meta(ge=1, le=200, description="How many of the nearest cases vote.")]
Weights = Annotated[
    Literal["equal", "inverse", "squared-inverse"], Meta(description="How a vote falls with distance.")
]


class Knn(Classifier, frozen=True):
    """The class of the nearest training cases. The defaults are those of Weka's IBk."""

    name = "knn"
    title = "Nearest neighbours (IBk)"
    rank = 10
    weighs_classes = True

    neighbours: Neighbours = 1
    metric: Annotated[Literal["euclidean", "manhattan"], Meta(description="The distance.")] = "euclidean"
    weights: Weights = "equal"
    scaling: Annotated[Scaling, Meta(description=SCALING_HELP)] = "min-max"

    def feature_scaling(self) -> Scaling:
        return self.scaling

    def estimator(self, task: Task) -> "BaseEstimator":
        from core.learning.estimators.neighbours import NearestNeighbours

        return NearestNeighbours(
            self.neighbours, self.metric, self.weights, task.balanced, random_state=task.seed
        )
