from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from core.learning.catalogue import Classifier, Task

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

Trees = Annotated[int, Meta(ge=1, le=2000, description="How many trees to grow.")]
LeafCases = Annotated[int, Meta(ge=1, le=1000, description="The fewest training cases in a leaf.")]


class RandomForest(Classifier, frozen=True):
    """Unpruned trees on bootstrap samples, each split chosen among a few random features."""

    name = "random-forest"
    title = "Random forest"
    rank = 30

    trees: Trees = 100

    def estimator(self, task: Task) -> "BaseEstimator":
        from core.learning.estimators import forest

        return forest.RandomForest(self.trees, task.seed)


class Tree(Classifier, frozen=True):
    """One unpruned CART tree, split by Gini impurity."""

    name = "tree"
    title = "Decision tree (CART)"
    rank = 34
    weighs_classes = True

    leaf_cases: LeafCases = 3

    def estimator(self, task: Task) -> "BaseEstimator":
        from sklearn.tree import DecisionTreeClassifier

        return DecisionTreeClassifier(
            min_samples_leaf=self.leaf_cases, class_weight=task.class_weight, random_state=task.seed
        )
