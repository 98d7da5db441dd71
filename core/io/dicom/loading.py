"""A stack's voxels. A file that fails leaves a gap, and the rest of the series opens."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, pairwise
from typing import TypeVar

import numpy as np

from core.base.errors import UserError
from core.base.progress import checkpoint, report
from core.base.threads import parallel_map
from core.imaging.scan import Scan
from core.imaging.volume import Volume
from core.io.dicom.instances import Frame
from core.io.dicom.pixels import PixelFile
from core.io.dicom.series import Stack
from core.io.dicom.stacking import ON_GRID_MM
from core.io.values import VoxelStore, real_values

Slot = TypeVar("Slot")

# Work goes to the threads in batches of about this many pixels.
_BATCH_PIXELS = 2**21
_ON_SLICE_STEPS = 1e-3


def read_stack(stack: Stack) -> Scan:
    summary, layout = stack.summary, stack.layout
    store = VoxelStore((summary.volumes, *summary.shape))
    problems: list[str] = []
    slices = decoded(stack.slots, problems)
    filled = set()
    if layout.is_even:
        slices = (((volume, int(layout.places[level])), values) for (volume, level), values in slices)
    else:
        slices = _interpolated(stack, dict(slices))
    for index, values in slices:
        store.put(index, values)
        filled.add(index)
    if not filled:
        raise UserError(problems[0])

    plane = summary.geometry.plane_across(0)
    missing = frozenset(index for index in range(layout.depth) if (0, index) not in filled)
    return Scan(
        tuple(Volume(voxels, summary.geometry, plane) for voxels in store.finished()),
        header=summary.header,
        missing=missing,
        problems=tuple(dict.fromkeys(problems)),
        notes=_notes(stack, len(missing), summary.volumes * layout.depth - len(filled) - len(missing)),
        is_dicom=True,
    )


def read_middle(stack: Stack) -> Scan:
    """Or the nearest to the middle that can be read."""
    problems: list[str] = []
    for slot in stack.slots_near(stack.layout.depth // 2):
        checkpoint()
        for _, values in _read_batch(
            [(stack.slots[slot].file, {stack.slots[slot].number: [(slot, stack.slots[slot])]})], problems
        ):
            geometry = stack.summary.geometry.starting_at(
                (stack.layout.places[slot[1]], *_drift(stack, slot))
            )
            volume = Volume(values[None], geometry, geometry.plane_across(0))
            return Scan((volume,), header=stack.summary.header, is_dicom=True)
    raise UserError(problems[0])


def decoded(frames: Mapping[Slot, Frame], problems: list[str]) -> Iterator[tuple[Slot, np.ndarray]]:
    """Each frame's real-world values, in any order. Those that fail add to `problems` instead."""
    wanted: dict[PixelFile, dict[int, list[tuple[Slot, Frame]]]] = defaultdict(lambda: defaultdict(list))
    for slot, frame in frames.items():
        wanted[frame.file][frame.number].append((slot, frame))
    files = list(wanted.items())
    count, rows, columns = files[0][0].shape
    size = _BATCH_PIXELS // (count * rows * columns)
    results: Iterator[tuple[Slot, np.ndarray]]
    if size and len(files) > size:
        batches = [files[start : start + size] for start in range(0, len(files), size)]
        results = chain.from_iterable(parallel_map(lambda batch: list(_read_batch(batch, problems)), batches))
    else:
        # Large files come a frame at a time, so that none is in memory twice.
        results = _read_batch(files, problems)
    for done, result in enumerate(results):
        report("Reading slices", done, len(frames))
        yield result


def _read_batch(
    files: list[tuple[PixelFile, dict[int, list[tuple[Slot, Frame]]]]], problems: list[str]
) -> Iterator[tuple[Slot, np.ndarray]]:
    for file, wanted in files:
        numbers = sorted(wanted)
        try:
            for number, pixels in zip(numbers, file.frames(numbers), strict=True):
                for slot, frame in wanted[number]:
                    (top, left), (rows, columns) = frame.corner, frame.kind.shape
                    yield slot, real_values(pixels[top : top + rows, left : left + columns], *frame.rescale)
        except UserError as error:
            problems.append(str(error))


def _drift(stack: Stack, slot: tuple[int, int]) -> np.ndarray:
    """How many rows and columns the frame lies to the side of the grid."""
    position = stack.slots[slot].position
    if stack.layout.is_even or position is None or not stack.summary.geometry.has_spacing:
        return np.zeros(2)
    return stack.summary.geometry.to_index(position)[1:]


def _interpolated(
    stack: Stack, slices: dict[tuple[int, int], np.ndarray]
) -> Iterator[tuple[tuple[int, int], np.ndarray]]:
    """The grid's slices, each from the acquired ones on either side."""
    from scipy.ndimage import shift

    layout = stack.layout
    for slot, values in slices.items():
        drift = _drift(stack, slot)
        if np.abs(drift * stack.summary.geometry.steps[1:]).max() > ON_GRID_MM:
            slices[slot] = values = shift(values, drift, np.float32, order=1, mode="grid-constant")
        place = layout.places[slot[1]]
        if abs(place - round(place)) <= _ON_SLICE_STEPS:
            yield (slot[0], round(place)), values
    for below, above in pairwise(sorted(slices)):
        checkpoint()
        start, end = layout.places[[below[1], above[1]]]
        if below[0] != above[0]:
            continue
        is_gap = above[1] > below[1] + 1 or end - start > layout.widest_bridge
        for index in range(math.ceil(start + _ON_SLICE_STEPS), math.floor(end - _ON_SLICE_STEPS) + 1):
            share = np.float32((index - start) / (end - start))
            if not is_gap:
                yield (below[0], index), slices[below] * (1 - share) + slices[above] * share
            elif min(index - start, end - index) <= 0.5:
                yield (below[0], index), slices[below if share < 0.5 else above]


def _notes(stack: Stack, gaps: int, later_gaps: int) -> tuple[str, ...]:
    notes = []
    if not stack.layout.is_even:
        step = stack.summary.geometry.steps[0]
        notes.append(f"The slices are unevenly placed, and were interpolated onto a grid of {step:.3g} mm.")
    if gaps:
        notes.append(
            "1 slice is missing, and is left blank."
            if gaps == 1
            else f"{gaps} slices are missing, and are left blank."
        )
    if later_gaps:
        notes.append(f"Not every position repeats: the later volumes lack {later_gaps} of their slices.")
    if not stack.summary.geometry.has_orientation and len(stack.slots) > 1:
        notes.append("The files give no positions, so the images follow their instance numbers.")
    return tuple(notes)
