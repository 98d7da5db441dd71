"""The window, painted off screen at 1366 × 768. Each step is timed until every pane shows its new picture."""

import atexit
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from harness import Row, Seconds

ROOT = Path(__file__).parents[2]
PLATFORM = f"offscreen:configfile={ROOT / 'tests/screen.json'}"
SLICES = 48
FRAME_SECONDS = 1 / 60
STALL_SECONDS = 0.1
RESULT_PAGES = ("Scores", "Curves", "Features", "Mistakes", "Methods", "Model")

AFTER_FIRST_PAINT = """
import os, sys, time
from PySide6.QtCore import QTimer
def leave():
    print(time.time(), flush=True)
    os._exit(0)
"""
OUR_START = f"""
import main
{AFTER_FIRST_PAINT}
from gui.read.workspace import ReadWorkspace
ReadWorkspace.start = lambda *_: leave()
main.main()
"""
OUR_FIRST_IMAGE = f"""
import main
{AFTER_FIRST_PAINT}
from gui.read.pane import ReadPane
paint = ReadPane.paintEvent
def painted(pane, event):
    paint(pane, event)
    if pane.drawing:
        leave()
ReadPane.paintEvent = painted
main.main()
"""
BARE_START = f"""
{AFTER_FIRST_PAINT}
import numpy, pyqtgraph
class View(pyqtgraph.GraphicsLayoutWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        QTimer.singleShot(0, leave)
application = pyqtgraph.mkQApp()
view = View(size=(1366, 768))
view.addViewBox().addItem(pyqtgraph.ImageItem(numpy.zeros((512, 512), "uint8")))
view.show()
application.exec()
"""


def scratch_folder():
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def start(data, script, cold=False):
    def call():
        chosen = {"QT_QPA_PLATFORM": PLATFORM}
        if cold:
            chosen |= {"NUMBA_CACHE_DIR": str(scratch_folder()), "CORTEXTURE_HOME": str(scratch_folder())}
        began = time.time()
        painted = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=os.environ | chosen)
        return Seconds(float(painted) - began)

    return call


def application():
    os.environ["QT_QPA_PLATFORM"] = PLATFORM
    from PySide6.QtWidgets import QApplication

    return QApplication.instance() or QApplication([])


def real_slices(data):
    import numpy as np
    from PIL import Image

    paths = sorted((data / "cheng/images").iterdir())
    pictures = (np.asarray(Image.open(path).convert("L")) for path in paths)
    return np.stack(list(itertools.islice((each for each in pictures if each.shape == (512, 512)), SLICES)))


def wait_until(is_over):
    from PySide6.QtCore import QEventLoop

    while not is_over():
        application().processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    application().processEvents()


def our_window():
    application()
    from gui.pauses import keep_pauses_short
    from gui.window import MainWindow

    window = MainWindow()
    window.show()
    keep_pauses_short()
    atexit.register(window.state.jobs.close, 5)
    return window


def reading(data, preset):
    """The window on real slices, held as a scanner's 16-bit values."""
    from core.imaging.geometry import Geometry
    from core.imaging.scan import Scan
    from core.imaging.volume import Volume
    from gui.read.display import LAYOUTS

    window = our_window()
    geometry = Geometry(Geometry.unoriented((3, 0.5, 0.5)).index_to_patient)
    window.read.display.set_views(LAYOUTS[preset])
    window.state.study.open(Scan((Volume(real_slices(data).astype("uint16") * 11, geometry),)))
    wait_until(lambda: not window.state.jobs.active)
    return window


def our_scroll(data, pause):
    """With no pause nothing is computed ahead. With one, the next slice is, as between turns of a wheel."""
    window = reading(data, "LBP")
    study, panes = window.state.study, window.read.grid.panes
    assert len(panes) == 12

    def step():
        if study.index() == SLICES - 1:
            for index in (0, 1):
                study.go_to(index)
        rest = time.perf_counter() + pause
        while window.state.jobs.active or time.perf_counter() < rest:
            application().processEvents()
            time.sleep(0.001)
        began = time.perf_counter()
        study.scroll(1)
        wait_until(lambda: all(pane.result for pane in panes))
        return Seconds(time.perf_counter() - began)

    return step


def twelve_ready_images(data):
    application()
    import pyqtgraph
    from PySide6.QtWidgets import QGridLayout, QWidget

    images = itertools.cycle(real_slices(data))
    holder = QWidget()
    grid, items = QGridLayout(holder), []
    for place in range(12):
        view = pyqtgraph.GraphicsView()
        items.append(pyqtgraph.ImageItem(next(images), axisOrder="row-major", levels=None))
        view.addItem(items[-1])
        view.setRange(items[-1].boundingRect(), padding=0)
        grid.addWidget(view, *divmod(place, 4))
    holder.resize(854, 630)
    holder.show()

    def step():
        for item in items:
            item.setImage(next(images), autoLevels=False)
        for _ in range(2):
            application().processEvents()
        return holder

    return step


def our_stroke(data):
    """One move of the pointer, in a stroke that has already crossed the head."""
    from PySide6.QtCore import QPoint, Qt
    from PySide6.QtTest import QTest

    window = reading(data, "Overview")
    window.read.desk.tools.name.set("brush")
    window.read.grid.toggle_maximised()
    pane = window.read.grid.active
    QTest.mousePress(pane, Qt.MouseButton.LeftButton, pos=QPoint(250, 150))
    QTest.mouseMove(pane, QPoint(600, 500))
    places = itertools.cycle([QPoint(600 - 8 * step, 500) for step in range(1, 30)])

    def move():
        QTest.mouseMove(pane, next(places))
        application().processEvents()

    return move


def longest_stall(data):
    """From a cold start, with every kernel to compile: studies, each preset and panel, a run, each lesson."""
    return lambda: Seconds(subprocess.check_output([sys.executable, __file__, data], cwd=ROOT))


def tour(data):
    os.environ |= {"NUMBA_CACHE_DIR": str(scratch_folder()), "CORTEXTURE_HOME": str(scratch_folder())}
    window = our_window()
    from PySide6.QtCore import QTimer

    from gui.read.display import LAYOUTS

    read, beats = window.read, []
    wait_until(window.isVisible)
    pulse = QTimer(interval=5)
    pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
    pulse.start()
    steps = [
        partial(read.start, []),
        *(partial(read.open_paths, [data / name]) for name in ("dicom/brain-t1", "nifti/brats")),
        *(partial(read.display.set_views, views) for views in LAYOUTS.values()),
        *(partial(read.show_panel, name) for name in ("Features", "Tags", "Measure")),
        partial(read.display.mode.set, "planes"),
        *[partial(window.state.study.scroll, 1)] * 10,
        partial(read.open_paths, [data / "cheng"]),
        lambda: window.workspace("Evaluate").run(),
        *(lambda page=page: window.workspace("Evaluate").results.show_page(page) for page in RESULT_PAGES),
        partial(window.show_workspace, "Learn"),
        *[lambda: window.menus.find_action("Next lesson").trigger()] * 8,
    ]
    for step in steps:
        step()
        wait_until(lambda seen=len(beats): len(beats) > seen + 1 and not window.state.jobs.active)  # noqa: B008
    return max(later - earlier for earlier, later in itertools.pairwise(beats))


def limit(data, seconds):
    return lambda: Seconds(seconds)


READY = twelve_ready_images, "pyqtgraph painting twelve ready images", 0.5
BARE = partial(start, script=BARE_START), "a bare pyqtgraph window"

ROWS = [
    Row("Scroll step, twelve 512² panes, new slice", partial(our_scroll, pause=0), *READY, threads=2),
    Row("Scroll step, the same, after a pause", partial(our_scroll, pause=0.05), *READY, threads=2),
    Row("Start to first paint", partial(start, script=OUR_START), *BARE, 1 / 1.5, threads=2),
    Row(
        "First start to first image, nothing compiled",
        partial(start, script=OUR_FIRST_IMAGE, cold=True),
        *BARE,
        0.5,
        threads=2,
    ),
    Row(
        "Brush, one move", our_stroke, partial(limit, seconds=FRAME_SECONDS), "a frame at 60 Hz", 1, threads=2
    ),
    Row(
        "Longest interface stall",
        longest_stall,
        partial(limit, seconds=STALL_SECONDS),
        "the limit",
        1,
        threads=2,
    ),
]

if __name__ == "__main__":
    print(tour(Path(sys.argv[1])))
