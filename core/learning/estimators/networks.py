"""What the neural networks share."""

from math import prod
from typing import Self

import numpy as np


class Parameters:
    """Named arrays that are views of one vector, on which an optimiser works."""

    def __init__(self, shapes: dict[str, tuple[int, ...]], dtype: type) -> None:
        self._places: dict[str, tuple[slice, tuple[int, ...]]] = {}
        size = 0
        for name, shape in shapes.items():
            self._places[name] = slice(size, size + prod(shape)), shape
            size += prod(shape)
        self.flat: np.ndarray = np.zeros(size, dtype)

    def __getitem__(self, name: str) -> np.ndarray:
        place, shape = self._places[name]
        return self.flat[place].reshape(shape)

    def like(self) -> "Parameters":
        """Zeros of the same shapes."""
        return Parameters({name: shape for name, (_, shape) in self._places.items()}, self.flat.dtype.type)

    def randomise(self, random: np.random.Generator) -> Self:
        """Glorot's uniform weights. Biases stay as they are."""
        for name, (_, shape) in self._places.items():
            if not name.endswith("bias"):
                self[name][:] = random.uniform(-1, 1, shape) * np.sqrt(6 / sum(shape[-2:]))
        return self


def sigmoid(x: np.ndarray) -> np.ndarray:
    """Through tanh, which NumPy vectorises and which cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * x)
