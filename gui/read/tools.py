"""What the left button, or Space, does in a pane."""

import math
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from core.imaging.editing import DEFAULT_TOLERANCE, fill_polygon, grow_region, paint_stroke
from core.imaging.measuring import Point
from core.imaging.volume import Slice
from core.views.workspace import Ruler
from gui.jobs import Jobs
from gui.observable import Value

if TYPE_CHECKING:
    from gui.read.pane import ReadPane

GRAB_PIXELS = 8
RADIUS_RANGE = (0.5, 100.0)


class Gesture:
    """From a press to its release, on one slice."""

    is_held = False
    """Whether the keyboard needs a second Space to end it."""
    labels: np.ndarray | None = None
    """The outline as it is being drawn."""

    def __init__(self, tools: "Tools", pane: "ReadPane", point: Point) -> None:
        self.tools, self.pane, self.study, self.plane = tools, pane, pane.study, pane.plane
        self.scan, self.index = self.study.scan, self.study.index(self.plane)
        self.image = self.study.slice(self.plane)
        self.last = point
        self.begin(point)

    def begin(self, point: Point) -> None:
        self.drag(point)

    def drag(self, point: Point) -> None:
        pass

    def end(self) -> None:
        pass

    def current_labels(self) -> np.ndarray:
        labels = self.study.slice_at(self.index, self.plane).labels
        return np.zeros(self.image.pixels.shape, np.uint8) if labels is None else labels

    def commit(self, labels: np.ndarray) -> None:
        self.study.set_labels(labels, self.index, self.plane)


class Pointing(Gesture):
    def drag(self, point: Point) -> None:
        position = self.image.geometry.to_patient([0, *point])
        self.study.move(self.study.volume.geometry.to_index(position), self.plane)


class Panning(Gesture):
    def drag(self, point: Point) -> None:
        step = self.pane.to_widget(self.last) - self.pane.to_widget(point)
        self.pane.viewport.pan_by(step / self.pane.magnification())


class Levelling(Gesture):
    def drag(self, point: Point) -> None:
        self.pane.level(self.pane.to_widget(point) - self.pane.to_widget(self.last))
        self.last = point


class Measuring(Gesture):
    """Draws a ruler, or takes up the end of one that is near."""

    is_held = True

    def begin(self, point: Point) -> None:
        self.start = self.last = self._on_image(point)
        self.taken: Ruler | None = None
        for ruler, ends in rulers_on(self.pane):
            for near, far in (ends, ends[::-1]):
                if _pixels_apart(self.pane, near, point) < GRAB_PIXELS:
                    self.taken, self.start, self.last = ruler, far, near

    def drag(self, point: Point) -> None:
        self.last = self._on_image(point)

    def _on_image(self, point: Point) -> Point:
        row, column = np.clip(point, -0.5, np.array(self.image.pixels.shape) - 0.5).tolist()
        return row, column

    @property
    def ruler(self) -> Ruler:
        start, end = self.image.geometry.to_patient([[0, *self.start], [0, *self.last]]).tolist()
        return Ruler(tuple(start), tuple(end), self.plane)

    def end(self) -> None:
        others = tuple(ruler for ruler in self.study.work.rulers if ruler is not self.taken)
        if _pixels_apart(self.pane, self.start, self.last) >= GRAB_PIXELS / 2:
            self.study.set_rulers((*others, self.ruler))


class Brushing(Gesture):
    is_held = True
    labels: np.ndarray

    def begin(self, point: Point) -> None:
        self.labels = self.current_labels()
        self.label = 0 if self.tools.name.value == "eraser" else self.tools.label.value
        self.drag(point)

    def drag(self, point: Point) -> None:
        paint_stroke(
            self.labels, [self.last, point], self.tools.radius.value, self.label, self.image.geometry
        )
        self.last = point

    def end(self) -> None:
        self.commit(self.labels)


class Enclosing(Gesture):
    """Lasts over several clicks. Dragging traces freehand."""

    def begin(self, point: Point) -> None:
        self.corners = [point]

    def drag(self, point: Point) -> None:
        if _pixels_apart(self.pane, self.corners[-1], point) >= GRAB_PIXELS / 2:
            self.corners.append(point)

    def closes_at(self, point: Point) -> bool:
        return len(self.corners) > 2 and _pixels_apart(self.pane, self.corners[0], point) < GRAB_PIXELS

    def end(self) -> None:
        labels = self.current_labels()
        fill_polygon(labels, self.corners, self.tools.label.value)
        self.commit(labels)


class Growing(Gesture):
    def end(self) -> None:
        work = partial(_grown, self.image, self.last, self.tools.tolerance.value)
        self.tools.jobs.start(work, partial(self._add, self.tools.label.value), title="Growing the outline")

    def _add(self, label: int, region: np.ndarray) -> None:
        if self.study.scan is self.scan:
            labels = self.current_labels()
            labels[region] = label
            self.commit(labels)


class Tool(NamedTuple):
    title: str
    key: str
    gesture: type[Gesture]
    hint: str
    outlines: bool = False


TOOLS = {
    "pointer": Tool("Pointer", "Esc", Pointing, "Wheel: slices · Ctrl+wheel: zoom · right-drag: window"),
    "level": Tool("Window and level", "W", Levelling, "Drag across for the width, up and down for the level"),
    "pan": Tool("Pan", "N", Panning, "Drag to move the image"),
    "ruler": Tool("Ruler", "R", Measuring, "Drag to measure. Drag an end to change it; Delete removes one"),
    "brush": Tool("Brush", "B", Brushing, "Drag to paint. [ and ] change the size", True),
    "eraser": Tool("Eraser", "E", Brushing, "Drag to erase. [ and ] change the size", True),
    "polygon": Tool("Polygon", "P", Enclosing, "Click or trace. Enter closes it, Esc drops it", True),
    "grow": Tool("Click to grow", "G", Growing, "Click inside the lesion", True),
}


class Tools(QObject):
    sketched = Signal()
    """The gesture in progress looks different, or has ended."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.jobs = jobs
        self.name = Value("pointer")
        self.radius = Value(3.0)
        """In the image's unit."""
        self.label = Value(1)
        self.tolerance = Value(DEFAULT_TOLERANCE)
        self.gesture: Gesture | None = None
        self.name.changed.connect(self.drop)

    @property
    def tool(self) -> Tool:
        return TOOLS[self.name.value]

    def resize_brush(self, factor: float) -> None:
        self.radius.set(round(min(max(self.radius.value * factor, RADIUS_RANGE[0]), RADIUS_RANGE[1]), 1))

    def press(self, pane: "ReadPane", point: Point) -> None:
        if isinstance(self.gesture, Enclosing) and self.gesture.pane is pane:
            if self.gesture.closes_at(point):
                self.finish()
                return
            self.gesture.drag(point)
        elif pane.linked and pane.study.whole and not pane.is_beyond:
            self.gesture = self.tool.gesture(self, pane, point)
        self.sketched.emit()

    def drag(self, pane: "ReadPane", point: Point) -> None:
        if self.gesture and self.gesture.pane is pane:
            self.gesture.drag(point)
            self.sketched.emit()

    def release(self) -> None:
        if not isinstance(self.gesture, Enclosing):
            self.finish()

    def tap(self, pane: "ReadPane", point: Point) -> None:
        """The keyboard's press, or the release of what it holds."""
        if not (self.gesture and self.gesture.is_held):
            self.press(pane, point)
            if self.gesture and self.gesture.is_held:
                return
        self.release()

    def finish(self) -> None:
        gesture, self.gesture = self.gesture, None
        if gesture:
            gesture.end()
            self.sketched.emit()

    def drop(self) -> None:
        self.gesture = None
        self.sketched.emit()

    def keep_to_its_slice(self) -> None:
        """A stroke ends when its slice is left, and an open polygon is dropped."""
        if gesture := self.gesture:
            if gesture.study.scan is not gesture.scan:
                self.drop()
            elif (gesture.pane.plane, gesture.study.index(gesture.plane)) != (gesture.plane, gesture.index):
                (self.finish if gesture.is_held else self.drop)()


def rulers_on(pane: "ReadPane") -> list[tuple[Ruler, tuple[Point, Point]]]:
    """Those of the pane's slice, each with its ends there."""
    found = []
    for ruler in pane.study.work.rulers:
        if ruler.plane is pane.plane and pane.image:
            (depth, top, left), (_, bottom, right) = pane.image.geometry.to_index(
                [ruler.start, ruler.end]
            ).tolist()
            if abs(depth) < 0.5:
                found.append((ruler, ((top, left), (bottom, right))))
    return found


def _pixels_apart(pane: "ReadPane", one: Point, other: Point) -> float:
    step = pane.to_widget(one) - pane.to_widget(other)
    return math.hypot(step.x(), step.y())


def _grown(image: Slice, seed: Point, tolerance: float) -> np.ndarray:
    region = np.zeros(image.pixels.shape, bool)
    grow_region(region, image.pixels, seed, 1, tolerance)
    return region
