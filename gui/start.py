"""From the command line to the event loop, and back."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from gui.pauses import keep_pauses_short
from gui.system import missing_library, why_no_window

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

EXIT_PATIENCE_SECONDS = 1.0


def open_window(arguments: Sequence[str]) -> int:
    """The exit status: 0, or 2 where no window can open."""
    gc.disable()
    try:
        application = _application()
    except ImportError as error:
        advice = missing_library(error)
        if advice is None:
            raise
        print("cortexture:", advice, file=sys.stderr)
        return 2
    from gui.faults import report_faults
    from gui.window import MainWindow

    window = MainWindow([Path(argument) for argument in arguments])
    report_faults(window)
    window.show()
    keep_pauses_short()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    status = application.exec()
    if not window.state.jobs.close(EXIT_PATIENCE_SECONDS):
        # A job is inside a long library call or the compiler. Nothing is lost, and Python would wait for it.
        os._exit(status)
    return status


def _application() -> "QApplication":
    from PySide6.QtCore import QLibraryInfo, QtMsgType, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    def hear(kind: QtMsgType, _context: object, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
            print("cortexture:", why_no_window(plugins, text), file=sys.stderr, flush=True)
            os._exit(2)

    qInstallMessageHandler(hear)
    application = QApplication(["cortexture"])
    qInstallMessageHandler(None)
    application.setApplicationName("Cortexture")
    application.setDesktopFileName("cortexture")
    return application
