"""Keeping names out of messages while identity is hidden."""

import re
from collections.abc import Iterable

HIDDEN = "(hidden)"

_FILE_LIKE = re.compile(r"[/\\]|\w\.[A-Za-z]\w{1,9}\b")


def without_identity(message: str, private: Iterable[str]) -> str:
    """Messages run "file: cause". Drop that first part, and any other with a file or a private word in it."""
    words = {word.casefold() for word in private if len(word) > 2}
    lines = []
    for line in message.splitlines():
        parts = line.split(": ")
        shown = [
            HIDDEN
            if (place == 0 and len(parts) > 1)
            or _FILE_LIKE.search(part)
            or any(word in part.casefold() for word in words)
            else part
            for place, part in enumerate(parts)
        ]
        lines.append(": ".join(dict.fromkeys(shown)))
    return "\n".join(lines)
