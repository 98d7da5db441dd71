"""Starts the window, or runs a command."""

import sys

from core.base.threads import keep_libraries_on_one_thread
from core.cli import app as commands


def main() -> int:
    keep_libraries_on_one_thread()
    arguments = sys.argv[1:]
    if commands.is_command(arguments):
        # Whatever the system's code page, names print and JSON is valid.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
        return commands.run(arguments)
    from gui.start import open_window

    return open_window(arguments)


if __name__ == "__main__":
    sys.exit(main())
