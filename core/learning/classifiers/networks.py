from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from core.learning.catalogue import Classifier, Task

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

LearningRate = Annotated[float, Meta(ge=1e-5, le=1, description="The size of each step of training.")]


class Mlp(Classifier, frozen=True):
    """One hidden layer of sigmoid units, trained by back-propagation with momentum."""

    name = "mlp"
    title = "Perceptron (back-propagation)"

    hidden_units: Annotated[
        int, Meta(ge=0, le=2000, description="With 0, half of the features plus classes, up to 256.")
    ] = 0
    epochs: Annotated[int, Meta(ge=1, le=10_000, description="Passes over the cases, at most.")] = 500
    learning_rate: LearningRate = 0.3
    momentum: Annotated[float, Meta(ge=0, le=0.99, description="How much of a step carries on.")] = 0.2

    def estimator(self, task: Task) -> "BaseEstimator":
        from core.learning.estimators.perceptrons import BackPropagation

        return BackPropagation(self.hidden_units, self.epochs, self.learning_rate, self.momentum, task.seed)


class MlpQuasiNewton(Classifier, frozen=True):
    """A small hidden layer of sigmoid units, trained by a quasi-Newton method."""

    name = "mlp-quasi-newton"
    title = "Perceptron (quasi-Newton)"

    hidden_units: Annotated[int, Meta(ge=1, le=200, description="The size of the hidden layer.")] = 2
    ridge: Annotated[float, Meta(ge=0, le=1000, description="The penalty on squared weights.")] = 0.01
    iterations: Annotated[int, Meta(ge=1, le=10_000, description="Steps of the optimiser, at most.")] = 500

    def estimator(self, task: Task) -> "BaseEstimator":
        from core.learning.estimators.perceptrons import QuasiNewton

        return QuasiNewton(self.hidden_units, self.ridge, self.iterations, task.seed)


class RbfNetwork(Classifier, frozen=True):
    """Gaussian units placed by k-means within each class, read by a logistic regression."""

    name = "rbf-network"
    title = "RBF network"

    units_per_class: Annotated[int, Meta(ge=1, le=100, description="Clusters sought in each class.")] = 2

    def estimator(self, task: Task) -> "BaseEstimator":
        from core.learning.estimators import rbf_network

        return rbf_network.RbfNetwork(self.units_per_class, task.seed)


class BiLstm(Classifier, frozen=True):
    """A bidirectional LSTM that reads the features as a sequence, under a layer of Swish units."""

    name = "bilstm"
    title = "BiLSTM with Swish"
    rank = 60
    weighs_classes = True

    units: Annotated[int, Meta(ge=1, le=256, description="Memory cells in each direction.")] = 16
    beta: Annotated[float, Meta(ge=0, le=100, title="Swish β", description="Swish is x·σ(βx).")] = 1.0
    most_epochs: Annotated[int, Meta(ge=1, le=2000, description="It stops sooner if validation stalls.")] = (
        100
    )
    learning_rate: LearningRate = 0.003

    def estimator(self, task: Task) -> "BaseEstimator":
        from core.learning.estimators.bilstm import BiLSTM

        return BiLSTM(
            self.units, self.beta, self.most_epochs, self.learning_rate, task.balanced, random_state=task.seed
        )
