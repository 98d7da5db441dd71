"""The two exceptions that are not bugs."""

from collections.abc import Iterator
from contextlib import contextmanager


class UserError(Exception):
    """Something that the user can put right. Its text is one line, shown as it is."""


class Cancelled(BaseException):
    """The user stopped the work. Not an Exception, so that no library's `except` swallows it."""


@contextmanager
def naming(subject: object) -> Iterator[None]:
    """Put the file, case or key at the front of any UserError raised inside, once."""
    try:
        yield
    except UserError as error:
        if str(error).startswith(f"{subject}:"):
            raise
        raise UserError(f"{subject}: {error}") from error
