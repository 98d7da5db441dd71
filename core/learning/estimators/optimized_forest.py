"""The optimized forest of Adnan and Islam: a genetic search for the best part of a random forest."""

from collections.abc import Callable

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from core.base.progress import checkpoint
from core.base.threads import parallel_map
from core.learning.estimators.base import ScoringClassifier, one_hot

POPULATION = 20

Fitness = Callable[[np.ndarray], np.ndarray]
"""From chromosomes, a row of one flag for each tree, to the accuracy of each."""


class OptimizedForest(ScoringClassifier):
    """A sub-forest is scored on the votes that its trees give to groups outside their bootstrap samples."""

    _dtype = np.float32

    def __init__(self, trees: int = 100, generations: int = 100, random_state: int = 0) -> None:
        self.trees = trees
        self.generations = generations
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        by_column = np.asfortranarray(X)
        group_count = groups.max() + 1

        def grow(random: np.random.Generator) -> tuple[DecisionTreeClassifier, np.ndarray, np.ndarray]:
            draws = np.bincount(random.integers(group_count, size=group_count), minlength=group_count)[groups]
            tree = DecisionTreeClassifier(max_features="sqrt", random_state=random.integers(2**32))
            return tree.fit(by_column, y, sample_weight=draws), tree.predict(X), draws == 0

        random = np.random.default_rng(self.random_state)
        trees, predicted, unseen = zip(*parallel_map(grow, random.spawn(self.trees)), strict=True)
        votes = np.eye(len(self.classes_), dtype=np.float32)[np.array(predicted)]
        unseen_votes = votes * np.array(unseen)[..., None]
        kept = np.ones(self.trees, bool)
        # A class in one group is never right unseen, so the search would only drop the trees that know it.
        if all(np.ptp(groups[y == label]) for label in range(len(self.classes_))):
            population = _first_population(votes, unseen_votes, y, random)
            kept = search(_accuracy_of_votes(unseen_votes, y), population, self.generations, random)
        self.trees_ = [tree for tree, keep in zip(trees, kept, strict=True) if keep]

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        return np.mean([tree.predict_proba(X) for tree in self.trees_], axis=0)


def search(
    fitness: Fitness, population: np.ndarray, generations: int, random: np.random.Generator
) -> np.ndarray:
    """The fittest chromosome found. None that it keeps is empty."""
    size, genes = population.shape

    def scored(chromosomes: np.ndarray) -> np.ndarray:
        return np.where(chromosomes.any(axis=1), fitness(chromosomes), -1)

    scores = scored(population)
    for _ in range(generations):
        checkpoint()
        wheel = np.maximum(scores, 1e-9)
        parents = population[random.choice(size, (2, size // 2), p=wheel / wheel.sum())]
        before_cut = np.arange(genes) < random.integers(genes, size=(size // 2, 1))
        offspring = np.concatenate([np.where(before_cut, *parents), np.where(before_cut, *parents[::-1])])
        offspring[np.arange(len(offspring)), random.integers(genes, size=len(offspring))] ^= True
        pool, pool_scores = np.concatenate([population, offspring]), np.r_[scores, scored(offspring)]
        fittest = np.argsort(-pool_scores, kind="stable")[:size]
        population, scores = pool[fittest], pool_scores[fittest]

    best, best_score = population[scores.argmax()], scores.max()
    # The sequential search: try dropping each tree, then adding each.
    for gene in np.r_[np.flatnonzero(best), np.flatnonzero(~best)]:
        checkpoint()
        changed = best ^ (np.arange(genes) == gene)
        if (score := scored(changed[None])[0]) > best_score:
            best, best_score = changed, score
    return best


def _accuracy_of_votes(votes: np.ndarray, y: np.ndarray) -> Fitness:
    """Votes are shaped (trees, rows, classes). A tie counts as an error."""
    trees, rows, classes = votes.shape
    by_class = np.ascontiguousarray(votes.transpose(0, 2, 1)).reshape(trees, -1)
    is_true = one_hot(y, classes).T.astype(np.float32)

    def accuracy(chromosomes: np.ndarray) -> np.ndarray:
        totals = (chromosomes.astype(np.float32) @ by_class).reshape(-1, classes, rows)
        right = totals * is_true
        return (right.sum(axis=1) > (totals - right).max(axis=1)).mean(axis=1)

    return accuracy


def _first_population(
    votes: np.ndarray, unseen_votes: np.ndarray, y: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Chromosomes of random sizes. Half draw first on the stratum of trees both accurate and diverse."""
    trees, rows, classes = votes.shape
    accuracy = unseen_votes[:, np.arange(rows), y].sum(axis=1) / np.maximum(unseen_votes.sum(axis=(1, 2)), 1)
    # Diversity is a low kappa between a tree and the whole forest.
    forest = one_hot(votes.sum(axis=0).argmax(axis=1), classes)
    by_chance = votes.mean(axis=1) @ forest.mean(axis=0)
    kappa = (np.einsum("trc,rc->t", votes, forest) / rows - by_chance) / np.maximum(1 - by_chance, 1e-9)
    stratum = sum(
        (accuracy < accuracy.mean() - spread * accuracy.std()) | (kappa > kappa.mean() + spread * kappa.std())
        for spread in range(3)
    )
    priority = random.random((POPULATION, trees))
    priority[::2] += stratum
    return priority.argsort(axis=1).argsort(axis=1) <= random.integers(trees, size=(POPULATION, 1))
