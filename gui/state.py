"""What the workspaces share. No widgets."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from core.datasets.dataset import Case, Dataset, Reading
from gui.jobs import Jobs
from gui.observable import Value
from gui.privacy import without_identity
from gui.series import Series
from gui.study import Study


class State(QObject):
    said = Signal(str)
    warned = Signal(str, tuple)
    calmed = Signal()
    case_requested = Signal(object)
    dataset_opened = Signal()
    """The user opened a data set, so Evaluate should show."""

    def __init__(self) -> None:
        super().__init__()
        self.jobs = Jobs()
        self.study = Study()
        self.dataset: Value[Dataset | None] = Value(None)
        self.series: Value[tuple[Series, ...]] = Value(())
        """The images of the opened study."""
        self.run: Value[Any] = Value(None)
        """The last evaluation."""
        self.model: Value[Any] = Value(None)
        """The model that the user trained or opened."""
        self.hide_identity = Value(False)
        self.opened_paths: list[Path] = []
        """Everything that the user has opened, whose names may be a patient's."""
        self.jobs.refused.connect(self.warn)

    def say(self, text: str) -> None:
        """A passing line in the status bar."""
        self.said.emit(text)

    def warn(self, text: str, details: Sequence[str] = ()) -> None:
        """A banner that stays until it is dismissed or replaced."""
        self.warned.emit(text, tuple(details))

    def calm(self) -> None:
        """Take the banner away, since what it spoke of is no longer open."""
        self.calmed.emit()

    def discreet(self, message: str) -> str:
        """The message as it may be shown now."""
        if not self.hide_identity.value:
            return message
        private = [name for path in self.opened_paths for name in (path.name, path.stem)]
        if self.study.scan:
            private.append(self.study.scan.header.patient)
        return without_identity(message, private)

    def name_for(self, name: str, stand_in: str) -> str:
        """A file's, case's or patient's name, or the stand-in while identity is hidden."""
        return stand_in if self.hide_identity.value else name

    def open_case(self, case: Case) -> None:
        """Show it in Read."""
        self.case_requested.emit(case)

    def open_dataset(
        self, paths: Sequence[Path], reading: Reading | None = None, then: Callable[[], object] | None = None
    ) -> None:
        """Read it in the background. It then becomes `dataset`, unless it is refused."""
        self.opened_paths += paths

        def work() -> Dataset:
            from core.datasets.opening import open_dataset

            return open_dataset(paths, reading or Reading())

        def done(dataset: Dataset) -> None:
            self.dataset.set(dataset)
            self.dataset_opened.emit()
            if then:
                then()

        self.jobs.start(work, done, title="Opening the data set", lane="dataset")

    def open_cohort(self) -> None:
        """Make the synthetic cohort the data set, writing it first if this is a first start."""

        def work() -> Dataset:
            from core.datasets.opening import open_dataset
            from core.datasets.synthetic import ensure_cohort

            return open_dataset([ensure_cohort()])

        self.jobs.start(work, self.dataset.set, title="Preparing the synthetic cohort", lane="dataset")
