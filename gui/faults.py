"""An unexpected error is logged and shown, and the program goes on."""

import sys
import time
import traceback
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from core.base.errors import UserError
from core.base.folders import user_folder
from gui.widgets.dialogs import message_box

if TYPE_CHECKING:
    from gui.window import MainWindow

MAX_LOG_BYTES = 2**20


def log_fault(error: BaseException) -> Path:
    """Its type and the lines of code that led to it. Its text stays out: that can name a patient's file."""
    path = user_folder("log") / "cortexture.log"
    path.parent.mkdir(parents=True, exist_ok=True)
    full = path.exists() and path.stat().st_size > MAX_LOG_BYTES
    with path.open("w" if full else "a", encoding="utf-8") as log:
        log.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {type(error).__qualname__}\n")
        log.writelines(traceback.format_tb(error.__traceback__))
    return path


def report_faults(window: "MainWindow") -> None:
    seen: set[tuple[type, str]] = set()

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, UserError):
            window.state.jobs.post(lambda: window.state.warn(str(error)))
            return
        # A fault in painting comes back at every paint.
        fault = kind, "".join(traceback.format_tb(trace)[-1:])
        summary = f"{kind.__name__}: {error}"
        if fault in seen:
            window.state.jobs.post(
                lambda: window.state.say(f"The same unexpected error again ({kind.__name__})")
            )
            return
        seen.add(fault)
        try:
            where = f"The details are in the log, which holds no patient identity:\n{log_fault(error)}"
        except OSError as refusal:
            where = f"The log in {user_folder('log')} cannot be written: {refusal.strerror}."
        window.state.jobs.post(lambda: _show(window, summary, where))

    sys.excepthook = report


def _show(window: "MainWindow", summary: str, where: str) -> None:
    window.faulted.emit()
    cause = summary.partition(":")[0] if window.state.hide_identity.value else summary[:400]
    text = f"Cortexture met an unexpected error. What was open, and your outlines, are kept.\n\n{cause}\n\n{where}"
    message_box(window, "Unexpected error", text).open()
