from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from core.learning.catalogue import Classifier, Scaling, Task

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


class OptimizedForest(Classifier, frozen=True):
    """The part of a random forest that a genetic search finds most accurate."""

    name = "optimized-forest"
    title = "Optimized forest"
    rank = 31

    trees: Trees = 100
    generations: Annotated[int, Meta(ge=1, le=2000, description="Rounds of the genetic search.")] = 100

    def estimator(self, task: Task) -> "BaseEstimator":
        from core.learning.estimators import optimized_forest

        return optimized_forest.OptimizedForest(self.trees, self.generations, task.seed)


class RotationForest(Classifier, frozen=True):
    """C4.5 trees, each on the principal components of its own random sets of features."""

    name = "rotation-forest"
    title = "Rotation forest"
    rank = 32

    trees: Trees = 10
    set_size: Annotated[int, Meta(ge=1, le=50, description="Features that are rotated together.")] = 3

    def feature_scaling(self) -> Scaling:
        return "min-max"

    def estimator(self, task: Task) -> "BaseEstimator":
        from core.learning.estimators import rotation_forest

        return rotation_forest.RotationForest(self.trees, self.set_size, task.seed)


class C45(Classifier, frozen=True):
    """One tree, split by gain ratio and pruned by estimated error."""

    name = "c45"
    title = "C4.5 tree (J48)"
    rank = 33

    confidence: Annotated[float, Meta(ge=0.001, le=0.5, description="Lower prunes more.")] = 0.25
    leaf_cases: LeafCases = 2

    def estimator(self, task: Task) -> "BaseEstimator":
        from core.learning.estimators import c45

        return c45.C45(self.confidence, self.leaf_cases)


class DecisionTable(Classifier, frozen=True):
    """The majority class of the training cases that share the bins of a few chosen features."""

    name = "decision-table"
    title = "Decision table"
    rank = 35

    patience: Annotated[int, Meta(ge=1, le=50, description="Fruitless steps that end the search.")] = 5

    def estimator(self, task: Task) -> "BaseEstimator":
        from core.learning.estimators import decision_table

        return decision_table.DecisionTable(self.patience)
