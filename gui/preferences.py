"""What the window remembers between starts."""

from pathlib import Path

import msgspec

from core.base.archive import ArchiveFormat
from core.base.folders import user_folder
from core.views.workspace import Layout

RECENT_COUNT = 10


class Preferences(msgspec.Struct):
    geometry: bytes = b""
    splitters: dict[str, list[int]] = {}
    layout: Layout = msgspec.field(default_factory=Layout)
    recent: list[str] = []
    folder: str = ""
    """Where file dialogs start."""
    light: bool = False
    large_type: bool = False
    hide_identity: bool = False
    opinion_on_opening: bool = True

    def remember(self, path: Path | None) -> None:
        names = [str(path.absolute()), *self.recent] if path else []
        self.recent = list(dict.fromkeys(names))[:RECENT_COUNT]


_FORMAT = ArchiveFormat("settings", 1, Preferences)


def preferences_path() -> Path:
    return user_folder("config") / "window.settings"


def load_preferences() -> Preferences:
    path = preferences_path()
    return _FORMAT.load(path)[0] if path.exists() else Preferences()


def save_preferences(preferences: Preferences) -> None:
    _FORMAT.save(preferences_path(), preferences, {})
