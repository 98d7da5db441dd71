import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

import pytest
from PySide6.QtWidgets import QMessageBox, QTreeWidget

from core.base.progress import checkpoint
from gui.faults import report_faults
from gui.preferences import preferences_path
from gui.system import missing_library


def test_no_key_does_two_things(window, settle, opening, cohort_folder):
    opening(cohort_folder / "images" / "synthetic-01-1.png")
    for name in [*window.switches] * 2:
        window.show_workspace(name)
        settle(window)
        live = [action for _, action in window.menus.listed() if action.isEnabled()]
        keys = Counter(key.toString() for action in live for key in action.shortcuts())
        assert keys.most_common(1)[0][1] == 1, (name, keys.most_common(3))


def test_help_lists_the_keys(window, do):
    do("Keys and gestures")
    tree = window.findChild(QTreeWidget)
    groups = [tree.topLevelItem(place) for place in range(tree.topLevelItemCount())]
    listed = {
        group.child(at).text(0): group.child(at).text(1)
        for group in groups
        for at in range(group.childCount())
    }
    assert [listed[each] for each in ("Show the mask", "Zoom", "Run the recipe")] == [
        "S",
        "Ctrl+wheel",
        "Ctrl+R",
    ]


def test_presentation_mode_hides_identity_and_gives_it_back(window, do):
    for hidden in (True, False):
        do("Presentation mode")
        assert window.state.hide_identity.value is hidden


def test_cancel_stops_the_job(window, qtbot):
    stopped = threading.Event()

    def endless():
        try:
            while True:
                checkpoint()
                time.sleep(0.001)
        finally:
            stopped.set()

    window.state.jobs.start(endless, title="Working")
    window.status.cancel.click()
    qtbot.waitUntil(stopped.is_set)


def test_a_damaged_settings_file_gets_a_message(new_window):
    preferences_path().parent.mkdir(parents=True, exist_ok=True)
    preferences_path().write_text("not settings")
    assert "usual settings" in new_window().banner.text.text()


def test_an_unexpected_error_names_a_log_with_no_identity(window, qtbot, home, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_faults(window)
    patient = "Sur" + "name"
    window.state.jobs.start(lambda: int(patient))
    qtbot.waitUntil(lambda: window.findChild(QMessageBox) is not None)
    (log,) = home.rglob("cortexture.log")
    assert str(log) in window.findChild(QMessageBox).text()
    assert "ValueError" in log.read_text() and patient not in log.read_text()


@pytest.mark.parametrize(
    ("library", "package"),
    [("libEGL.so.1", "libegl1"), ("libxcb-cursor.so.0", "libxcb-cursor0"), ("libdbus-1.so.3", "libdbus-1-3")],
)
def test_a_missing_library_is_named_with_its_package(library, package):
    advice = missing_library(ImportError(f"{library}: cannot open shared object file: No such file"))
    assert library in advice and advice.endswith(f"apt install {package}")


_CLOSE_DURING_A_RUN = """
import sys
from PySide6.QtCore import QTimer
from gui import start, window

def show(self):
    def run_then_close(evaluate):
        evaluate.run()
        print("running" if self.state.jobs.active else "idle", flush=True)
        QTimer.singleShot(50, self.close)

    self.state.dataset_opened.connect(lambda: self.show_workspace("Evaluate", run_then_close))
    self.setVisible(True)

window.MainWindow.show = show
sys.exit(start.open_window(sys.argv[1:]))
"""


def test_closing_during_a_run_exits_cleanly(cohort_folder):
    command = [sys.executable, "-c", _CLOSE_DURING_A_RUN, cohort_folder]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (0, "running\n")
    assert "Traceback" not in done.stderr
