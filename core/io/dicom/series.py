"""Sorting frames into stacks: the parts of a series that form one volume, or one volume over time."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from core.base.errors import UserError, naming
from core.imaging.geometry import Geometry
from core.io.dicom.instances import Frame, Instance
from core.io.dicom.stacking import ON_GRID_MM, Layout, distinct_levels, lay_out
from core.io.formats import Summary
from core.io.limits import check_size

# About 0.06°, or a quarter of a millimetre across a head.
SAME_COSINE = 1e-3
SAME_SPACING_MM = 1e-3


@dataclass(frozen=True, eq=False)
class Stack:
    key: str
    name: str
    summary: Summary
    layout: Layout
    slots: dict[tuple[int, int], Frame]
    """By volume, and by index among the layout's places."""

    @property
    def frames(self) -> Iterable[Frame]:
        return self.slots.values()

    def slots_near(self, index: float) -> list[tuple[int, int]]:
        """The first volume's before the others, and the nearest to that slice of the grid first."""
        return sorted(self.slots, key=lambda slot: (slot[0], abs(self.layout.places[slot[1]] - index)))

    def frame_near(self, index: float) -> Frame:
        return self.slots[self.slots_near(index)[0]]


def stacks_of(instances: list[Instance], problems: list[str]) -> list[Stack]:
    """In order of date and series number."""
    # A file that is cut short keeps its place, so that the time points after it keep theirs.
    hopeless = {
        each.frames[0].file for each in instances if each.is_cut_short and each.frames[0].file.shape[0] == 1
    }
    problems.extend(
        f"{each.frames[0].file.location}: is cut short" for each in instances if each.is_cut_short
    )
    stacks = []
    for frames in _groups(frame for instance in instances for frame in instance.frames):
        try:
            if not all(frame.file in hopeless for frame in frames):
                with naming(frames[0].file.location):
                    stacks.append(_stack(frames))
        except UserError as error:
            problems.append(str(error))
    return _told_apart(sorted(stacks, key=_listing_order))


def frame_geometry(frame: Frame, origin: np.ndarray, step: np.ndarray) -> Geometry:
    """Of a grid with that frame's rows and columns."""
    assert frame.orientation is not None
    along_row, along_column = (each / np.linalg.norm(each) for each in np.reshape(frame.orientation, (2, 3)))
    down, right = frame.spacing or (frame.aspect, 1.0)
    affine = np.eye(4)
    affine[:3] = np.column_stack(
        [step if frame.spacing else normal_of(frame), down * along_column, right * along_row, origin]
    )
    return Geometry(affine, has_spacing=frame.spacing is not None)


def normal_of(frame: Frame) -> np.ndarray:
    assert frame.orientation is not None
    normal = np.cross(frame.orientation[:3], frame.orientation[3:])
    return normal / np.linalg.norm(normal)


def _groups(frames: Iterable[Frame]) -> list[list[Frame]]:
    groups: dict[object, list[list[Frame]]] = defaultdict(list)
    seen = set()
    for frame in frames:
        header = frame.series.header
        key = (
            frame.series.uid,
            frame.series.number,
            header.patient,
            header.frame_of_reference,
            frame.kind,
            frame.position is None,
        )
        identity = key, frame.instance_uid or frame.file, frame.moment, frame.position, frame.orientation
        if frame.position and identity in seen:
            continue  # A copy of a file.
        seen.add(identity)
        for group in groups[key]:
            if _close(group[0].orientation, frame.orientation, SAME_COSINE) and _close(
                group[0].spacing, frame.spacing, SAME_SPACING_MM
            ):
                group.append(frame)
                break
        else:
            groups[key].append([frame])
    return [group for alike in groups.values() for group in alike]


def _close(ours: tuple[float, ...] | None, theirs: tuple[float, ...] | None, tolerance: float) -> bool:
    if ours is None or theirs is None or ours == theirs:
        return ours == theirs
    return all(abs(a - b) <= tolerance for a, b in zip(ours, theirs, strict=True))


def _stack(frames: list[Frame]) -> Stack:
    frames = sorted(frames, key=lambda frame: frame.moment)
    first = frames[0]
    if first.orientation and (first.position or len(frames) == 1):
        normal = normal_of(first)
        positions = np.array([frame.position or (0, 0, 0) for frame in frames], float)
        levels = distinct_levels(positions @ normal)
        _, earliest = np.unique(levels, return_index=True)
        thicknesses = np.array([frames[each].thickness or frames[each].slice_spacing for each in earliest])
        layout = lay_out(positions[earliest], normal, thicknesses)
        if np.abs(positions - positions[earliest][levels]).max() > ON_GRID_MM:
            layout = replace(layout, is_even=False)
        geometry = frame_geometry(first, layout.origin, layout.step)
    else:
        levels, geometry = _unplaced(frames)
        layout = Layout(np.zeros(3), geometry.index_to_patient[:3, 0], np.arange(levels.max() + 1.0))
    slots = _slots(frames, levels.tolist())
    volumes = max(volume for volume, _ in slots) + 1
    shape = (layout.depth, *first.kind.shape)
    check_size((volumes, *shape), max(1, first.file.layout["bits_allocated"] // 8))

    stack = Stack(
        "",
        "",
        Summary(shape, geometry, first.series.header, volumes, first.series.number or 0),
        layout,
        slots,
    )
    header = replace(
        first.series.header,
        window=stack.frame_near(layout.depth // 2).window,
        burned_in_text=any(frame.series.header.burned_in_text for frame in frames),
    )
    traits = (
        first.series.uid,
        first.series.number,
        first.kind,
        (geometry.index_to_patient[:3, 1:3].round(2) + 0).tolist(),
    )
    number = "" if first.series.number is None else first.series.number
    name = f"{number} {header.description or header.modality}".strip() or "Series"
    key = hashlib.sha256(repr(traits).encode()).hexdigest()[:12]
    return replace(stack, key=key, name=name, summary=replace(stack.summary, header=header))


def _unplaced(frames: list[Frame]) -> tuple[np.ndarray, Geometry]:
    """With no positions, frames follow their numbers. They are slices only if that invents no millimetres."""
    first = frames[0]
    if first.spacing is None:
        geometry = replace(Geometry.unoriented((1, first.aspect, 1)), has_spacing=False)
        return np.arange(len(frames)), geometry
    depth = first.slice_spacing or first.thickness
    levels = np.arange(len(frames)) if depth else np.zeros(len(frames), int)
    return levels, Geometry.unoriented((depth or 1.0, first.spacing[0], first.spacing[1]))


def _slots(frames: list[Frame], levels: list[int]) -> dict[tuple[int, int], Frame]:
    """Frames come in order of time. Where a position lacks some, the rest must not move up."""
    at_level: dict[int, list[Frame]] = defaultdict(list)
    for frame, level in zip(frames, levels, strict=True):
        at_level[level].append(frame)
    volumes = max(map(len, at_level.values()))
    complete = sorted(level for level, repeats in at_level.items() if len(repeats) == volumes)
    # Where few positions repeat, as when a slice was sent again or two slabs overlap, the rest are one volume.
    is_timed = 2 * sum(len(repeats) > 1 for repeats in at_level.values()) >= len(at_level)
    slots: dict[tuple[int, int], Frame] = {}
    for level, repeats in sorted(at_level.items()):
        is_short = is_timed and len(repeats) < volumes
        times = _times_of(level, at_level, complete) if is_short else range(len(repeats))
        slots |= {(time, level): frame for time, frame in zip(times, repeats, strict=True)}
    return dict(sorted(slots.items()))


def _times_of(level: int, at_level: dict[int, list[Frame]], complete: list[int]) -> Iterable[int]:
    """By the time points of the nearest complete positions, or else by the run of their instance numbers."""
    nearest, *others = sorted(complete, key=lambda other: abs(other - level))
    repeats, model = at_level[level], at_level[nearest]
    for stamp in (lambda frame: frame.moment.time_point, lambda frame: frame.moment.acquisition):
        known = {stamp(frame): time for time, frame in enumerate(model)}
        times = [known.get(stamp(frame), -1) for frame in repeats]
        if len(known) == len(model) and -1 not in times and len(set(times)) == len(times):
            return times
    numbers = np.array([frame.moment.number for frame in model])
    if others:
        numbers += (
            (at_level[others[0]][0].moment.number - numbers[0]) * (level - nearest) / (others[0] - nearest)
        )
    times = [int(np.abs(numbers - frame.moment.number).argmin()) for frame in repeats]
    return times if len(set(times)) == len(times) else range(len(repeats))


def _listing_order(stack: Stack) -> tuple[object, ...]:
    first = next(iter(stack.frames))
    header, number = first.series.header, first.series.number
    return (
        header.patient,
        header.date,
        number or 0,
        first.series.uid,
        first.kind.echo_number,
        first.moment,
        stack.key,
    )


def _told_apart(stacks: list[Stack]) -> list[Stack]:
    """The parts of one series are named by what separates them."""
    parts: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, stack in enumerate(stacks):
        parts[next(iter(stack.frames)).series.uid, stack.name].append(index)
    for indices in parts.values():
        traits = [_traits(stacks[index]) for index in indices]
        shared = set(traits[0]).intersection(*traits)
        labels = [[trait for trait in own if trait not in shared] for own in traits]
        repeats = Counter(map(tuple, labels))
        for part, (index, label) in enumerate(zip(indices, labels, strict=True), start=1):
            if len(indices) > 1:
                words = label if repeats[tuple(label)] == 1 and label else [*label, f"part {part}"]
                stacks[index] = replace(stacks[index], name=f"{stacks[index].name} ({', '.join(words)})")
    uses: Counter[str] = Counter()
    for index, stack in enumerate(stacks):
        uses[stack.key] += 1
        if uses[stack.key] > 1:
            stacks[index] = replace(stack, key=f"{stack.key}-{uses[stack.key]}")
    return stacks


def _traits(stack: Stack) -> list[str]:
    kind = next(iter(stack.frames)).kind
    traits = [
        stack.summary.geometry.plane_across(0).value,
        f"{kind.shape[1]} × {kind.shape[0]}",
        f"TE {kind.echo_time:g}"
        if kind.echo_time
        else f"echo {kind.echo_number:g}"
        if kind.echo_number
        else "",
        f"stack {kind.stack}" if kind.stack else "",
        *(word.lower() for word in kind.image_type.split("\\")),
    ]
    return list(dict.fromkeys(filter(None, traits)))
