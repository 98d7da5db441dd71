"""What all lessons share: a row of controls, and work that runs behind the window while the lesson shows."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QLayout, QSlider, QStackedWidget, QWidget

from core.datasets.dataset import Dataset
from core.imaging.volume import Slice
from gui.learn.panes import PointPane
from gui.state import State
from gui.theme import THEME
from gui.widgets.basics import EmptyState, button, column, label, panel, row
from gui.widgets.viewport import Viewport


class Stage(QWidget):
    progress_title = ""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.result: Any = None
        self.notice = EmptyState("Working…", "", button("Start again", self.refresh))
        self.source = label(role="badge")
        self._controls = row()
        self._pages = QStackedWidget()
        self._pages.addWidget(self.notice)
        self._stale = True
        top = row(self._controls, None, self.source)
        top.setAlignment(self.source, Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(column(top, self._pages))
        THEME.changed.connect(self.redraw)

    def work(self) -> Callable[[], Any]:
        """Reads the controls, and gives the call that a job will make."""
        raise NotImplementedError

    def present(self) -> None:
        """Show `result`."""
        raise NotImplementedError

    def set_content(self, layout: QLayout) -> None:
        self._pages.addWidget(panel(layout, "plain"))

    def add_control(self, title: str, control: QWidget) -> None:
        if title:
            control.setAccessibleName(title)
            self._controls.addWidget(label(title, "muted"))
        self._controls.addWidget(control)
        self._controls.addSpacing(6)

    def add_choice(
        self, title: str, choices: dict[str, Any], slot: Callable[[], object] | None = None
    ) -> QComboBox:
        """A change calls the slot, or else starts the work again. `currentData()` is the chosen value."""
        box = QComboBox()
        box.setMaxVisibleItems(20)
        for text, value in choices.items():
            box.addItem(text, value)
        box.currentIndexChanged.connect(lambda: (slot or self.refresh)())
        self.add_control(title, box)
        return box

    def add_slider(
        self, title: str, low: int, high: int, slot: Callable[[], object] | None = None
    ) -> QSlider:
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(low, high)
        slider.setFixedWidth(THEME.scaled(150))
        slider.valueChanged.connect(lambda: (slot or self.refresh)())
        self.add_control(title, slider)
        return slider

    def refresh(self) -> None:
        self._stale = not self.isVisible()
        if self._stale:
            return
        self.state.jobs.cancel_lane(self)
        self.notice.say("Working…")
        self.state.jobs.start(
            self.work(),
            self._done,
            lane=self,
            title=self.progress_title,
            failed=self._failed,
            finished=self._ended,
        )

    def redraw(self) -> None:
        """For a change that needs no new work."""
        if self.result is not None:
            self.present()

    def clear(self) -> None:
        self.result = None
        self._pages.setCurrentWidget(self.notice)

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.refresh()

    def _done(self, result: Any) -> None:
        self.result = result
        self.present()
        self._pages.setCurrentIndex(1)

    def _failed(self, reason: str) -> None:
        self.clear()
        self.notice.say("This lesson cannot run here", self.state.discreet(reason))

    def _ended(self) -> None:
        if not self.notice.advice.text():
            self.notice.say("Stopped")


class ImageStage(Stage):
    """Works on the slice that Read shows, or on a synthetic one where nothing is open."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._viewport = Viewport()
        state.study.changed.connect(self.refresh)
        state.study.windowed.connect(self.redraw)

    def computation(self) -> Callable[[Slice], Any]:
        """Reads the controls, and gives what a job will do to the slice."""
        raise NotImplementedError

    def work(self) -> Callable[[], tuple[Slice, Any]]:
        study, compute = self.state.study, self.computation()
        shown = study.slice() if study.scan else None
        self.source.setText("Synthetic image")
        self.source.setVisible(shown is None or study.synthetic)

        def job() -> tuple[Slice, Any]:
            image = shown or _sample_slice()
            return image, compute(image)

        return job

    def pane(self, caption: str) -> PointPane:
        """One that pans and zooms with its siblings, and whose wheel scrolls the open image."""
        made = PointPane(caption, self._viewport)
        made.scrolled.connect(self.state.study.scroll)
        return made

    def show_slice(self, pane: PointPane, image: Slice) -> None:
        study = self.state.study
        pane.show_slice(image, study.window if study.scan else None)


class DataStage(Stage):
    """Works on the synthetic cohort, or on the open data set when the user asks."""

    progress_title = "Preparing the lesson"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.data = self.add_choice("Data", {"Synthetic cohort": None}, self._start_over)
        self.source.hide()
        state.dataset.follow(self._offer_open_dataset)

    def computation(self) -> Callable[[Dataset], Any]:
        """Reads the controls, and gives what a job will do to the data set."""
        raise NotImplementedError

    def work(self) -> Callable[[], Any]:
        dataset = self.state.dataset.value if self.data.currentIndex() else None
        return partial(_on_dataset, self.computation(), dataset)

    def _start_over(self) -> None:
        self.clear()
        self.refresh()

    def _offer_open_dataset(self) -> None:
        self.data.removeItem(1)
        if (dataset := self.state.dataset.value) and not dataset.synthetic:
            self.data.addItem("Open data set")


def refill(box: QComboBox, texts: Sequence[str], chosen: int) -> None:
    """Other choices, with no signal."""
    box.blockSignals(True)
    box.clear()
    box.addItems(texts)
    box.setCurrentIndex(chosen)
    box.blockSignals(False)


@cache
def _sample_slice() -> Slice:
    from core.datasets.synthetic import sample_scan

    scan, mask = sample_scan()
    return scan.volume.slice(scan.volume.depth() // 2, mask)


def _on_dataset(compute: Callable[[Dataset], Any], dataset: Dataset | None) -> Any:
    from core.datasets.opening import open_dataset
    from core.datasets.synthetic import ensure_cohort

    return compute(dataset or open_dataset([ensure_cohort()]))
