import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from gui.window import MainWindow


@pytest.fixture
def new_window(qtbot):
    """Makes shown main windows. With no paths given, one opens nothing, not even the synthetic cohort."""
    made = []

    def make(paths=None, opinions=False):
        window = MainWindow(paths)
        window.preferences.opinion_on_opening = opinions
        made.append(window)
        with qtbot.waitSignal(window.started):
            window.show()
        window.activateWindow()
        return window

    yield make
    for window in made:
        window.state.jobs.close(patience=60)
        window.hide()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def window(new_window):
    return new_window()


@pytest.fixture
def settle(qtbot):
    """`settle(window)` waits until no job runs and what the jobs set off is done too."""

    def wait(window, seconds=120):
        def idle():
            QApplication.processEvents()
            return not window.state.jobs.active

        qtbot.waitUntil(lambda: idle() and idle(), timeout=seconds * 1000)

    return wait


@pytest.fixture
def warnings(window):
    heard = []
    window.state.warned.connect(lambda text, _: heard.append(text))
    return heard


@pytest.fixture
def answer(window, monkeypatch):
    """`answer(path)` is what the user picks in the next file dialogs."""

    def give(path):
        for dialog in "choose_file", "choose_folder", "choose_output":
            monkeypatch.setattr(window.files, dialog, lambda *_: path)
        return path

    return give


@pytest.fixture
def do(window, settle):
    """`do(text)` picks that menu item, and waits for what follows."""

    def pick(text):
        action = window.menus.find_action(text)
        assert action.isEnabled(), text
        action.trigger()
        settle(window)

    return pick


@pytest.fixture
def opening(window, settle):
    """`opening(*paths)` opens them as a drop or File › Open would, and gives the open study."""

    def open_paths(*paths):
        window.read.open_paths(list(paths))
        settle(window)
        return window.state.study

    return open_paths
