"""A bidirectional LSTM that reads the features as a sequence, under a dense layer of Swish units."""

from collections.abc import Iterator

import numpy as np
from scipy.special import log_softmax, softmax

from core.base.progress import checkpoint
from core.learning.blocks import blocks
from core.learning.estimators.base import ScoringClassifier, one_hot, row_weights
from core.learning.estimators.networks import Parameters, sigmoid
from core.learning.splits import inner_folds

MOST_STEPS = 32
DENSE_UNITS = 32
BATCH_ROWS = 32
# Small data sets repeat within an epoch, so that patience means enough updates.
FEWEST_BATCHES = 10
PATIENCE = 10
UNTUNED_EPOCHS = 10


class BiLSTM(ScoringClassifier):
    """Trained by Adam. One inner fold, a fifth of the groups, validates; the best epoch's weights are kept.

    A step is one feature, or several where there are over 32. Given `epochs`, it trains for just so many.
    """

    _dtype = np.float32

    def __init__(
        self,
        units: int = 16,
        beta: float = 1.0,
        most_epochs: int = 100,
        learning_rate: float = 0.003,
        balanced: bool = False,
        epochs: int | None = None,
        random_state: int = 0,
    ) -> None:
        self.units = units
        self.beta = beta
        self.most_epochs = most_epochs
        self.learning_rate = learning_rate
        self.balanced = balanced
        self.epochs = epochs
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        random = np.random.default_rng(self.random_state)
        self.network_ = network = Network(X.shape[1], self.units, len(self.classes_), self.beta, random)
        targets = (one_hot(y, len(self.classes_)) * row_weights(y, self.balanced)[:, None]).astype(np.float32)
        held_out = inner_folds(y, groups, self.random_state)
        # The fold with the most classes: a small class is not in every one.
        held = max(held_out, key=lambda rows: len(set(y[rows])), default=np.zeros(len(y), bool))
        epochs = self.epochs or (self.most_epochs if held_out else min(self.most_epochs, UNTUNED_EPOCHS))
        validation = X[held] if held_out and not self.epochs else None

        best_epoch, least, best_weights = epochs, np.inf, network.weights.flat
        for epoch in self._train(X, targets, np.flatnonzero(~held), epochs, random):
            if validation is None:
                continue
            loss = -(targets[held] * log_softmax(network.scores(validation), axis=1)).sum()
            if loss < least:
                best_epoch, least, best_weights = epoch, loss, network.weights.flat.copy()
            if epoch - best_epoch >= PATIENCE:
                break
        network.weights.flat[:] = best_weights
        self.chosen_ = {"epochs": best_epoch}

    def _train(
        self, X: np.ndarray, targets: np.ndarray, rows: np.ndarray, epochs: int, random: np.random.Generator
    ) -> Iterator[int]:
        weights = self.network_.weights.flat
        mean, mean_square, updates = np.zeros_like(weights), np.zeros_like(weights), 0
        rows = np.tile(rows, -(-FEWEST_BATCHES * BATCH_ROWS // len(rows)))
        for epoch in range(1, epochs + 1):
            for batch in np.array_split(random.permutation(rows), len(rows) // BATCH_ROWS):
                checkpoint()
                slopes = self.network_.gradient(X[batch], targets[batch] / len(batch)).flat
                updates += 1
                mean += 0.1 * (slopes - mean)
                mean_square += 0.001 * (slopes**2 - mean_square)
                rate = self.learning_rate * (1 - 0.999**updates) ** 0.5 / (1 - 0.9**updates)
                weights -= rate * mean / (np.sqrt(mean_square) + 1e-8)
            yield epoch

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        return softmax(self.network_.scores(X.astype(float)), axis=1)


class Network:
    """Arrays over time are shaped (step, direction, channel, row), so that each gate is contiguous.

    The gates' order is input, forget, output, candidate. The dense layer reads every step's output.
    """

    def __init__(
        self,
        features: int,
        units: int,
        classes: int,
        beta: float,
        random: np.random.Generator,
        dtype: type = np.float32,
    ) -> None:
        self.units, self.beta = units, beta
        self.width = -(-features // MOST_STEPS)
        self.steps = -(-features // self.width)
        shapes = {
            # A cell reads its last output, the step's features, and a constant 1.
            "cells": (2, 4 * units, units + self.width + 1),
            "dense": (DENSE_UNITS, self.steps * 2 * units),
            "dense_bias": (DENSE_UNITS, 1),
            "output": (classes, DENSE_UNITS),
            "output_bias": (classes, 1),
        }
        self.weights = Parameters(dict(shapes), dtype).randomise(random)
        self.weights["cells"][:, :, -1] = np.repeat([0, 1, 0, 0], units)

    def scores(self, X: np.ndarray) -> np.ndarray:
        parts = blocks(len(X), self.steps * 8 * self.units)
        return np.concatenate([self._head(self._recur(X[part])[0])[-1].T for part in parts])

    def gradient(self, X: np.ndarray, targets: np.ndarray) -> Parameters:
        """Of the cross-entropy, -Σ targets · log softmax(scores)."""
        weights, slopes, units = self.weights, self.weights.like(), self.units
        inputs, gates, cells = self._recur(X)
        sequence, opening, dense, scores = self._head(inputs)
        at_scores = softmax(scores, axis=0) * targets.sum(axis=1) - targets.T
        at_dense = weights["output"].T @ at_scores * (opening + self.beta * dense * (1 - opening))
        for name, below, slope in (("output", dense, at_scores), ("dense", sequence, at_dense)):
            np.matmul(slope, below.T, out=slopes[name])
            slope.sum(axis=1, keepdims=True, out=slopes[f"{name}_bias"])
        at_outputs = (weights["dense"].T @ at_dense).reshape(self.steps, 2, units, -1)

        # Whatever does not depend on later steps is found for all steps at once.
        entering, forgetting, leaving, candidate = gates.transpose(2, 0, 1, 3, 4)
        squashed = np.tanh(cells[1:])
        through_output = leaving * (1 - squashed**2)
        at_gates = gates * (1 - gates)
        at_gates[:, :, 0] *= candidate
        at_gates[:, :, 1] *= cells[:-1]
        at_gates[:, :, 2] *= squashed
        at_gates[:, :, 3] = entering * (1 - candidate**2)
        stacked = at_gates.reshape(self.steps, 2, 4 * units, -1)
        recurrent = np.ascontiguousarray(weights["cells"][:, :, :units].transpose(0, 2, 1))
        at_cell, from_later = np.zeros_like(cells[0]), np.zeros_like(cells[0])
        for step in reversed(range(self.steps)):
            at_output = at_outputs[step] + from_later
            at_cell += at_output * through_output[step]
            at_gates[step, :, :2] *= at_cell[:, None]
            at_gates[step, :, 2] *= at_output
            at_gates[step, :, 3] *= at_cell
            at_cell *= forgetting[step]
            from_later = recurrent @ stacked[step]
        (stacked @ inputs[:-1].transpose(0, 1, 3, 2)).sum(axis=0, out=slopes["cells"])
        return slopes

    def _recur(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """What the cells read, which holds their outputs one step late; their gates; and their states."""
        rows, units = len(X), self.units
        sequence = np.zeros((self.steps * self.width, rows), X.dtype)
        sequence[: X.shape[1]] = X.T
        sequence = sequence.reshape(self.steps, self.width, rows)
        inputs = np.zeros((self.steps + 1, 2, units + self.width + 1, rows), X.dtype)
        inputs[:-1, 0, units:-1], inputs[:-1, 1, units:-1], inputs[:, :, -1] = sequence, sequence[::-1], 1
        gates = np.empty((self.steps, 2, 4, units, rows), X.dtype)
        cells = np.zeros((self.steps + 1, 2, units, rows), X.dtype)
        weights = self.weights["cells"]
        for step, now in enumerate(gates):
            sums = (weights @ inputs[step]).reshape(now.shape)
            now[:, :3], now[:, 3] = sigmoid(sums[:, :3]), np.tanh(sums[:, 3])
            cells[step + 1] = now[:, 1] * cells[step] + now[:, 0] * now[:, 3]
            inputs[step + 1, :, :units] = now[:, 2] * np.tanh(cells[step + 1])
        return inputs, gates, cells

    def _head(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        sequence = inputs[1:, :, : self.units].reshape(-1, inputs.shape[-1])
        sums = self.weights["dense"] @ sequence + self.weights["dense_bias"]
        opening = sigmoid(self.beta * sums)
        dense = sums * opening
        return sequence, opening, dense, self.weights["output"] @ dense + self.weights["output_bias"]
