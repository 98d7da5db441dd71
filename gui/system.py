"""Saying why Qt cannot start, in place of its abort."""

import ctypes
import os
import re
import sys
from pathlib import Path

_MISSING = re.compile(r"(lib[\w.+-]+?)\.so\.(\d+)[\d.]*: cannot open shared object")
_NO_SCREEN = "The commands work without one: see 'cortexture --help'."


def missing_library(error: BaseException) -> str | None:
    """The advice for a loader's error, if it names a system library."""
    found = _MISSING.search(str(error))
    if not found:
        return None
    name, version = found.groups()
    package = name.lower().replace("glib-", "glib") + ("-" if name[-1].isdigit() else "") + version
    return (
        f"the window needs the system library {name}.so.{version}. "
        f"On Debian or Ubuntu: sudo apt install {package}"
    )


def why_no_window(plugins: Path, said: str) -> str:
    """For when Qt has failed to reach a screen. `said` is its own last word."""
    if sys.platform == "linux" and os.environ.get("QT_QPA_PLATFORM", "xcb").startswith(("xcb", "wayland")):
        display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        if not display:
            return f"there is no display to open the window on. {_NO_SCREEN}"
        try:
            ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
        except OSError as error:
            return missing_library(error) or str(error)
        return f"cannot connect to the display '{display}'. {_NO_SCREEN}"
    return said.splitlines()[0]
