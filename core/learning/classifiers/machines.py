from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta

from core.learning.catalogue import SCALING_HELP, Classifier, Scaling, Task

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

PENALTY_HELP = "The cost of errors: higher fits the training cases more closely."
WIDTH_HELP = "The Gaussian kernel's σ, as a multiple of the features' total standard deviation."
Penalty = Annotated[float, Meta(ge=1e-4, le=1e4, description=PENALTY_HELP)]


class Svm(Classifier, frozen=True):
    """A support vector machine for each pair of classes."""

    name = "svm"
    title = "Support vector machine"
    rank = 20
    weighs_classes = True

    kernel: Annotated[Literal["rbf", "linear"], Meta(description="Gaussian or linear.")] = "rbf"
    c: Penalty = 1.0
    width: Annotated[float, Meta(ge=0.01, le=100, description=WIDTH_HELP)] = 1.0
    scaling: Annotated[Scaling, Meta(description=SCALING_HELP)] = "standard"

    def feature_scaling(self) -> Scaling:
        return self.scaling

    def estimator(self, task: Task) -> "BaseEstimator":
        from core.learning.estimators.svm import SupportVectorMachine

        return SupportVectorMachine(self.kernel, self.c, self.width, task.balanced, random_state=task.seed)


class Smo(Classifier, frozen=True):
    """A linear support vector machine on min-max scaled features, by sequential minimal optimisation."""

    name = "smo"
    title = "Linear SVM (SMO)"
    rank = 22
    weighs_classes = True

    c: Penalty = 1.0

    def feature_scaling(self) -> Scaling:
        return "min-max"

    def estimator(self, task: Task) -> "BaseEstimator":
        from core.learning.estimators.svm import SupportVectorMachine

        return SupportVectorMachine("linear", self.c, balanced=task.balanced, random_state=task.seed)


class LsSvm(Classifier, frozen=True):
    """A least-squares SVM with a Gaussian kernel, whose cost and width come from a grid search."""

    name = "ls-svm"
    title = "Least-squares SVM"
    rank = 21
    weighs_classes = True

    costs: Annotated[
        tuple[Annotated[float, Meta(ge=1e-4, le=1e4)], ...],
        Meta(min_length=1, max_length=20, description=f"Values to try. {PENALTY_HELP}"),
    ] = (1.0, 10.0, 100.0, 1000.0)
    widths: Annotated[
        tuple[Annotated[float, Meta(ge=0.01, le=100)], ...],
        Meta(min_length=1, max_length=20, description=f"Values to try. {WIDTH_HELP}"),
    ] = (0.25, 0.5, 1.0, 2.0, 4.0)
    scaling: Annotated[Scaling, Meta(description=SCALING_HELP)] = "standard"

    def feature_scaling(self) -> Scaling:
        return self.scaling

    def estimator(self, task: Task) -> "BaseEstimator":
        from core.learning.estimators.least_squares import LeastSquaresSVM

        return LeastSquaresSVM(self.costs, self.widths, task.balanced, random_state=task.seed)
