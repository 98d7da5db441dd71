"""Read's models, which all of its widgets share."""

from core.views.workspace import Layout
from gui.observable import Value
from gui.read.display import Display
from gui.read.library import Library
from gui.read.link import Link
from gui.read.loader import Loader
from gui.read.sizes import Sizes
from gui.read.tools import Tools
from gui.state import State
from gui.study import Study


class Desk:
    def __init__(self, state: State, layout: Layout) -> None:
        self.state = state
        self.library = Library(state)
        self.display = Display(layout)
        self.tools = Tools(state.jobs)
        self.link = Link(*self.library.studies)
        self.sizes = {study: Sizes(study, state.jobs) for study in self.library.studies}
        self.active: Value[Study] = Value(state.study)
        """The one that menus and panels act on. It is the compared one while that pane is chosen."""

    @property
    def study(self) -> Study:
        return self.active.value

    @property
    def loader(self) -> Loader:
        return self.library.main if self.study is self.state.study else self.library.compared

    def follow(self, slot: object) -> None:
        """Call it whenever the active study, or anything in it, changes."""
        for signal in (self.active.changed, *(study.changed for study in self.library.studies)):
            signal.connect(slot)
