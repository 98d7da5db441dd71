"""The triangles of marching cubes, worked out from the cube's geometry.

Corner 4z + 2y + x of a cube is inside where that bit of its pattern is set. The surface cuts each edge in
the middle, and meets the cube's faces in closed loops.
"""

from collections.abc import Iterator
from functools import cache
from itertools import islice, product

import numpy as np

Edge = tuple[int, int]
Triangle = tuple[Edge, Edge, Edge]

CORNERS = np.array(list(product((0, 1), repeat=3)))
MOST_TRIANGLES = 5

# Each face's corners, in the same turning sense as seen from outside.
_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))

# PyRadiomics gives a pattern and its inverse the same surface: that of the one without this corner.
_MIRROR_CORNER = 6
# A bent loop can be cut into triangles in several ways, of slightly different area and volume. For each pattern
# without that corner, this is the place in `_cuttings` of the one that gives PyRadiomics' measurements.
_CHOICES = """
     0  0  0  0  0  0  0  0  0  0  0  0  0  1  0  0  0  0  0  0  0  0  0  0  0  0  0  2  0  0  0  3
     0  0  0  2  0  0  0  0  0  0  0  0  0  1  2  2  0  0  1  0  0  2  1  2  0  0  0  3  0 41 41  0
     0  0  0  0  0  0  0  0  0  0  2  2  3  2  0  0  0  0  0  0  0  0  0  0  0  0  2 23  3 20  0  7
     0  0  3  0  0  0  3 20  1  1  0  1  2  0  3  0  2  2  0  0  2 23  0  7  0 13  2  0 18  0  7  0
"""


@cache
def cube_triangles() -> np.ndarray:
    """(pattern, triangle, vertex, axis), wound outward. The triangles that a pattern lacks are all zeros."""
    table = np.zeros((256, MOST_TRIANGLES, 3, 3))
    patterns = [pattern for pattern in range(256) if not pattern >> _MIRROR_CORNER & 1]
    for pattern, choice in zip(patterns, _CHOICES.split(), strict=True):
        parts = next(islice(product(*map(_cuttings, _loops(pattern))), int(choice), None))
        if triangles := [triangle for part in parts for triangle in part]:
            table[pattern, : len(triangles)] = CORNERS[np.array(triangles)].sum(2) / 2
            table[255 - pattern] = table[pattern, :, ::-1]
    return table


def _loops(pattern: int) -> Iterator[list[Edge]]:
    """Inside corners that only share a face's diagonal are cut off one by one."""
    following: dict[Edge, Edge] = {}
    for face in _FACES:
        sides = list(zip(face, face[1:] + face[:1], strict=True))
        cut = [(a, b) for a, b in sides if (pattern >> a ^ pattern >> b) & 1]
        for (a, b), (c, d) in zip(cut, cut[1:] + cut[:1], strict=True):
            if pattern >> b & 1:
                following[min(a, b), max(a, b)] = min(c, d), max(c, d)
    while following:
        loop, edge = [], min(following)
        while edge in following:
            loop.append(edge)
            edge = following.pop(edge)
        yield loop


def _cuttings(loop: list[Edge]) -> Iterator[list[Triangle]]:
    """Every way to cut a loop into triangles."""
    if len(loop) < 3:
        yield []
    for apex in range(1, len(loop) - 1):
        for before, after in product(_cuttings(loop[: apex + 1]), _cuttings(loop[apex:])):
            yield [*before, *after, (loop[0], loop[apex], loop[-1])]
