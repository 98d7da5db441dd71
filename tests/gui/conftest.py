import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from gui.window import MainWindow


@pytest.fixture
def new_window(qtbot):
    """Makes shown main windows. With no paths given, one opens nothing, not even the synthetic cohort."""
    made = []

    def make(paths=None):
        window = MainWindow(paths)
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
