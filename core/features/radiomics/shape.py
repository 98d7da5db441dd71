"""The size and shape of a region, from the mesh that runs midway between its voxels and the others."""

import math
from typing import NamedTuple

import numpy as np

from core.base.kernels import kernel
from core.features.radiomics.cubes import cube_triangles

# For each pattern of a square's corners (bit 2y + x): how much of it the outline encloses, and how many of the
# outline's pieces in it run across, down and aslant. Corners that meet only diagonally stay apart.
_ONE, _THREE, _DIAGONAL = (1 / 8, 0, 0, 1), (7 / 8, 0, 0, 1), (1 / 4, 0, 0, 2)
_ACROSS, _DOWN = (1 / 2, 1, 0, 0), (1 / 2, 0, 1, 0)
_SQUARES = np.array(
    [
        *((0, 0, 0, 0), _ONE, _ONE, _ACROSS, _ONE, _DOWN, _DIAGONAL, _THREE),
        *(_ONE, _DIAGONAL, _DOWN, _THREE, _ACROSS, _THREE, _THREE, (1, 0, 0, 0)),
    ]
)


class _Survey(NamedTuple):
    """What one pass over a region gathers. Places on the mesh are in half voxels, so they are whole numbers."""

    cubes: np.ndarray
    """For each pattern of corners: how many cubes have it, and the sums of their z, y and x."""
    moments: np.ndarray
    """4×4, the sums over the voxels of the products of (1, z, y, x)."""
    ends_along_x: np.ndarray
    """[z, y] gives the first and the last mesh point on that line, or zeros."""
    ends_along_y: np.ndarray
    """The same by [x, z]."""


def shape_2d(region: np.ndarray, spacing: tuple[float, ...]) -> tuple[float, ...]:
    """In the order of names.SHAPE_2D, for a region that is cropped to its box."""
    down, across = spacing
    # A slice is surveyed as a layer of cubes whose two faces are alike.
    layers = np.zeros((2, region.shape[0] + 2, region.shape[1] + 2), np.uint8)
    layers[:, 1:-1, 1:-1] = region
    survey = _surveyed(layers)
    enclosed, flat, upright, slanted = (survey.cubes[::17, 0] @ _SQUARES).tolist()
    area = enclosed * down * across
    perimeter = flat * across + upright * down + slanted * math.hypot(down, across) / 2
    minor, major = _axis_lengths(survey.moments, spacing)
    return (
        minor / major,
        major,
        _widest_section(survey.ends_along_x[:1], down, across)[0],
        area,
        minor,
        perimeter,
        perimeter / area,
        survey.moments[0, 0] * down * across,
        2 * math.sqrt(math.pi * area) / perimeter,
    )


def shape_3d(region: np.ndarray, spacing: tuple[float, ...]) -> tuple[float, ...]:
    """In the order of names.SHAPE_3D, for a region that is cropped to its box."""
    dz, dy, dx = spacing
    survey = _surveyed(np.pad(region, 1).view(np.uint8))
    first, second, third = np.moveaxis(cube_triangles() * spacing, 2, 0)
    normals = np.cross(second - first, third - first) / 2
    area = float(survey.cubes[:, 0] @ np.linalg.norm(normals, axis=2).sum(1))
    # The cones from the origin to the triangles: as if each cube lay there, plus what moving it adds.
    in_place = survey.cubes[:, 0] @ (first * normals).sum((1, 2))
    volume = float(in_place + (survey.cubes[:, 1:] * spacing * normals.sum(1)).sum()) / 3

    in_slice, corners = _widest_section(survey.ends_along_x, dy, dx)
    in_column, _ = _widest_section(np.ascontiguousarray(survey.ends_along_x.swapaxes(0, 1)), dz, dx)
    in_row, _ = _widest_section(survey.ends_along_y, dz, dy)
    least, minor, major = _axis_lengths(survey.moments, spacing)
    return (
        minor / major,
        least / major,
        least,
        major,
        in_column,
        in_row,
        in_slice,
        _diameter(corners * np.divide(spacing, 2), max(in_slice, in_column, in_row)),
        volume,
        minor,
        (36 * math.pi * volume**2) ** (1 / 3) / area,
        area,
        area / volume,
        survey.moments[0, 0] * dz * dy * dx,
    )


def _surveyed(padded: np.ndarray) -> _Survey:
    depth, height, width = (2 * side for side in padded.shape)
    survey = _Survey(
        np.zeros((256, 4)),
        np.zeros((4, 4)),
        np.zeros((depth, height, 2), np.int32),
        np.zeros((width, depth, 2), np.int32),
    )
    _walk(padded, np.empty(padded.shape[2] - 1, np.uint8), *survey)
    return survey


def _axis_lengths(moments: np.ndarray, spacing: tuple[float, ...]) -> list[float]:
    """Four standard deviations along each principal axis, shortest first."""
    count, first = moments[0, 0], 4 - len(spacing)
    sums = moments[0, first:]
    covariance = (moments[first:, first:] - sums[:, None] * sums / count) / count
    variances = np.linalg.eigvalsh(covariance * np.multiply.outer(spacing, spacing))
    return [4 * math.sqrt(max(variance, 0)) for variance in variances.tolist()]


def _widest_section(ends: np.ndarray, between_lines: float, along_line: float) -> tuple[float, np.ndarray]:
    """The greatest distance within any one plane, and the (plane, line, place) corners of the planes' hulls."""
    corners = np.empty((ends.size, 3), np.int64)
    widest, found = _section_hulls(ends, between_lines / 2, along_line / 2, corners)
    return widest, corners[:found]


def _diameter(points: np.ndarray, at_least: float) -> float:
    reaches = np.linalg.norm(points - (points.min(0) + points.max(0)) / 2, axis=1)
    order = np.argsort(-reaches)
    return _farthest_pair(points[order], reaches[order], at_least)


@kernel()
def _walk(
    inside: np.ndarray,
    patterns: np.ndarray,
    cubes: np.ndarray,
    moments: np.ndarray,
    ends_along_x: np.ndarray,
    ends_along_y: np.ndarray,
) -> None:
    for z in range(inside.shape[0] - 1):
        for y in range(inside.shape[1] - 1):
            a, b, c, d = inside[z, y], inside[z, y + 1], inside[z + 1, y], inside[z + 1, y + 1]
            count = xs = squares = solid = np.int64(0)
            for x in range(len(patterns)):
                left = a[x] | b[x] << 2 | c[x] << 4 | d[x] << 6
                right = a[x + 1] | b[x + 1] << 2 | c[x + 1] << 4 | d[x + 1] << 6
                patterns[x] = left | right << 1
            for x in range(len(patterns)):
                pattern = np.int64(patterns[x])
                if pattern == 0 or pattern == 255:
                    solid += pattern & 1
                    continue
                cubes[pattern, 0] += 1
                cubes[pattern, 1] += z
                cubes[pattern, 2] += y
                cubes[pattern, 3] += x
                # A stretch of voxels along x adds the sums up to its end, less those up to its start.
                edge = (pattern & 1) - (pattern >> 1 & 1)
                count += edge * x
                xs += edge * (x * (x + 1) // 2)
                squares += edge * (x * (x + 1) * (2 * x + 1) // 6)
                for axis in range(3):
                    if (pattern ^ pattern >> (4 >> axis)) & 1:
                        mesh_z, mesh_y, mesh_x = 2 * z + (axis == 0), 2 * y + (axis == 1), 2 * x + (axis == 2)
                        if not ends_along_x[mesh_z, mesh_y, 0]:
                            ends_along_x[mesh_z, mesh_y, 0] = mesh_x
                        if not ends_along_y[mesh_x, mesh_z, 0]:
                            ends_along_y[mesh_x, mesh_z, 0] = mesh_y
                        ends_along_x[mesh_z, mesh_y, 1] = mesh_x
                        ends_along_y[mesh_x, mesh_z, 1] = mesh_y
            cubes[255, 0] += solid
            place = (1, z, y)
            for i in range(3):
                for j in range(3):
                    moments[i, j] += count * place[i] * place[j]
                moments[i, 3] += xs * place[i]
                moments[3, i] += xs * place[i]
            moments[3, 3] += squares


@kernel()
def _section_hulls(
    ends: np.ndarray, line_step: float, place_step: float, corners: np.ndarray
) -> tuple[float, int]:
    """Andrew's monotone chain, down the first points of a plane's lines and then down their last."""
    widest, found = 0.0, 0
    for plane in range(len(ends)):
        first = found
        for side in range(2):
            start = found
            for line in range(ends.shape[1]):
                place = ends[plane, line, side]
                if not place:
                    continue
                while found > start + 1:
                    old_line, old_place = corners[found - 2, 1], corners[found - 2, 2]
                    bulge = (corners[found - 1, 2] - old_place) * (line - old_line)
                    bulge -= (place - old_place) * (corners[found - 1, 1] - old_line)
                    if bulge * (2 * side - 1) > 0:
                        break
                    found -= 1
                corners[found, 0], corners[found, 1], corners[found, 2] = plane, line, place
                found += 1
        # No pair is farther apart than the corners of the box around them, which spares most planes the search.
        least, most = 1 << 30, 0
        for one in range(first, found):
            least, most = min(least, corners[one, 2]), max(most, corners[one, 2])
        lines = corners[found - 1, 1] - corners[first, 1] if found > first else 0
        if (lines * line_step) ** 2 + ((most - least) * place_step) ** 2 <= widest:
            continue
        for one in range(first, found):
            for other in range(first, one):
                down = (corners[one, 1] - corners[other, 1]) * line_step
                along = (corners[one, 2] - corners[other, 2]) * place_step
                widest = max(widest, down * down + along * along)
    return math.sqrt(widest), found


@kernel()
def _farthest_pair(points: np.ndarray, reaches: np.ndarray, best: float) -> float:
    """Points come farthest from the centre first, and two are never farther apart than their two reaches."""
    for one in range(len(points)):
        for other in range(one):
            if reaches[one] + reaches[other] <= best:
                break
            square = 0.0
            for axis in range(3):
                gap = points[one, axis] - points[other, axis]
                square += gap * gap
            if square > best * best:
                best = math.sqrt(square)
    return best
