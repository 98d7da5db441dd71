"""The list of lessons, and the chosen one with its words."""

import pkgutil
import tomllib
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QListWidget, QStackedWidget, QWidget

from gui.learn.stage import Stage
from gui.theme import THEME
from gui.widgets.basics import EmptyState, column, heading, label, panel, row
from resources import FOLDER

if TYPE_CHECKING:
    from gui.window import MainWindow

LESSONS = tomllib.loads((FOLDER / "lessons.toml").read_text(encoding="utf-8"))["lessons"]


class LearnWorkspace(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window.stack)
        self._window = window
        self._stages: dict[int, Stage] = {}
        self.contents = QListWidget()
        self.contents.setAccessibleName("Lessons")
        self.contents.setStyleSheet("QListWidget::item { padding: 7px 4px; }")
        self.contents.addItems([f"{place}  {each['title']}" for place, each in enumerate(LESSONS, start=1)])
        self.title, self.idea = label(role="title"), label(wrap=True)
        self.task = label(wrap=True)
        self._stack = QStackedWidget()
        self._stack.addWidget(EmptyState("Loading the lesson…"))

        advice = panel(column(heading("Try"), self.task, margin=8, spacing=2), "card")
        page = column(self.title, self.idea, self._stack, advice, margin=14)
        page.setStretchFactor(self._stack, 1)
        self._side = panel(column(heading("Lessons"), self.contents, margin=10))
        self.setLayout(row(self._side, page, spacing=0))
        self.setFocusProxy(self.contents)

        self.areas = self._side, self._stack
        THEME.changed.connect(self._fit_contents)
        self._fit_contents()
        self.contents.currentRowChanged.connect(self._show_lesson)
        self.contents.setCurrentRow(0)

    @property
    def stage(self) -> Stage:
        return self._stages[self.contents.currentRow()]

    def _fit_contents(self) -> None:
        self._side.setFixedWidth(THEME.scaled(220))

    def turn(self, pages: int) -> None:
        self.contents.setCurrentRow((self.contents.currentRow() + pages) % len(LESSONS))

    def _show_lesson(self, place: int) -> None:
        lesson, jobs = LESSONS[place], self._window.state.jobs
        self.title.setText(lesson["title"])
        self.idea.setText(lesson["idea"])
        self.task.setText(lesson["task"])

        def build(stage: type[Stage]) -> None:
            self._stages[place] = stage(self._window.state)
            self._stack.setCurrentIndex(self._stack.addWidget(self._stages[place]))

        jobs.cancel_lane(self)
        if place in self._stages:
            self._stack.setCurrentWidget(self._stages[place])
        else:
            self._stack.setCurrentIndex(0)
            jobs.start(partial(pkgutil.resolve_name, lesson["stage"]), build, lane=self)
