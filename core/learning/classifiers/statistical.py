from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from core.learning.catalogue import Classifier, Task
from core.learning.classifiers.machines import Penalty

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator


class Logistic(Classifier, frozen=True):
    """Multinomial logistic regression with a ridge penalty."""

    name = "logistic"
    title = "Logistic regression"
    rank = 40
    weighs_classes = True

    c: Penalty = 1.0

    def estimator(self, task: Task) -> "BaseEstimator":
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(C=self.c, class_weight=task.class_weight, max_iter=5000)


class Lda(Classifier, frozen=True):
    """Gaussian classes with one covariance, shrunk so that features may outnumber cases."""

    name = "lda"
    title = "Linear discriminant analysis"
    rank = 42

    def estimator(self, task: Task) -> "BaseEstimator":
        from core.learning.estimators.discriminant import LinearDiscriminant

        return LinearDiscriminant()


class NaiveBayes(Classifier, frozen=True):
    """Gaussian classes in which the features are independent."""

    name = "naive-bayes"
    title = "Naive Bayes"
    rank = 43

    def estimator(self, task: Task) -> "BaseEstimator":
        from sklearn.naive_bayes import GaussianNB

        return GaussianNB()


class SimpleLogistic(Classifier, frozen=True):
    """Logistic regression built one feature at a time by LogitBoost, and stopped by cross-validation."""

    name = "simple-logistic"
    title = "Simple logistic (LogitBoost)"
    rank = 41

    most_iterations: Annotated[int, Meta(ge=1, le=10_000, description="The limit of boosting steps.")] = 500

    def estimator(self, task: Task) -> "BaseEstimator":
        from core.learning.estimators import logit_boost

        return logit_boost.SimpleLogistic(self.most_iterations, random_state=task.seed)
