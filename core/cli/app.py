"""Runs one command. Each is a module here with `add_arguments(parser)` and `run(arguments)`."""

import argparse
import importlib
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

from core.base.errors import UserError
from core.base.progress import Tracker, tracking

COMMANDS = {
    "demo": "write the synthetic cohort",
    "info": "list the series in a file or folder",
    "convert": "write one NIfTI file a series",
    "views": "save a side-by-side sheet of views",
    "features": "write features as CSV, one row a case",
    "segment": "outline lesions and write their masks",
    "audit": "check a data set for copies and shortcuts",
    "evaluate": "score a recipe on a data set",
    "compare": "score a grid of recipes and classifiers on the same folds",
    "train": "train a model and save it",
    "predict": "classify cases with a model",
    "report": "write the second-opinion report as PDF",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message} (see '{self.prog} --help')")


def is_command(arguments: Sequence[str]) -> bool:
    """Anything else is a list of paths for the window."""
    return bool(arguments) and (arguments[0] in COMMANDS or arguments[0].startswith("-"))


def run(arguments: Sequence[str]) -> int:
    """The exit status: 0, 2 for a user's mistake, 130 when interrupted, 141 when nobody reads on."""
    try:
        if arguments[0] not in COMMANDS:
            _overview().parse_args(arguments)
            raise UserError("name a command (see 'cortexture --help')")
        command = importlib.import_module(f"core.cli.{arguments[0]}")
        parser = _Parser(
            prog=f"cortexture {arguments[0]}",
            description=command.__doc__,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        command.add_arguments(parser)
        with _progress_bar():
            command.run(parser.parse_args(arguments[1:]))
    except UserError as error:
        print("cortexture:", *str(error).splitlines(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # A reader such as `head` has had enough. Python would complain again as it flushes at exit.
        sys.stdout = None
        return 141
    return 0


def _overview() -> argparse.ArgumentParser:
    from importlib.metadata import version

    parser = _Parser(
        prog="cortexture",
        usage="cortexture [PATH ...]\n       cortexture COMMAND ...",
        description="Texture analysis of brain MRI. With no command, opens the window on the paths given.",
        epilog="commands:\n" + "\n".join(f"  {name:10}{summary}" for name, summary in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"cortexture {version('cortexture')}")
    return parser


@contextmanager
def _progress_bar() -> Iterator[None]:
    if not sys.stderr.isatty():
        with _cancelling_on_exit(Tracker()):
            yield
        return
    from tqdm import tqdm

    with tqdm(leave=False, delay=0.3) as bar:

        def show(stage: str, done: int, total: int) -> None:
            if (stage, total) != (bar.desc, bar.total):
                bar.set_description_str(stage, refresh=False)
                bar.reset(total)
            bar.update(done - bar.n)
            if total and done == total:
                bar.clear()

        with _cancelling_on_exit(Tracker(show)):
            yield


@contextmanager
def _cancelling_on_exit(tracker: Tracker) -> Iterator[None]:
    """After Ctrl+C, threads still at work stop at their next checkpoint."""
    try:
        with tracking(tracker):
            yield
    finally:
        tracker.cancel()
