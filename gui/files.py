"""Asking the user for a file or a folder. Each dialog starts where the last one ended."""

from pathlib import Path

from PySide6.QtCore import QStandardPaths, QStorageInfo, QUrl
from PySide6.QtWidgets import QFileDialog, QWidget

from gui.preferences import Preferences
from gui.widgets.dialogs import fitting_size

_Mode, _Place = QFileDialog.FileMode, QStandardPaths.StandardLocation
_PLACES = _Place.HomeLocation, _Place.DesktopLocation, _Place.DocumentsLocation, _Place.DownloadLocation
_REMOVABLE = "/media/", "/run/media/"


class FileDialogs:
    """`kinds` is a filter such as "Tables (*.csv)"."""

    def __init__(self, window: QWidget, preferences: Preferences) -> None:
        self._window, self._preferences = window, preferences

    def choose_files(self, title: str, kinds: str = "") -> list[Path]:
        return self._ask(self._dialog(title, kinds, _Mode.ExistingFiles))

    def choose_file(self, title: str, kinds: str = "") -> Path | None:
        return next(iter(self._ask(self._dialog(title, kinds, _Mode.ExistingFile))), None)

    def choose_folder(self, title: str) -> Path | None:
        return next(iter(self._ask(self._dialog(title, "", _Mode.Directory))), None)

    def choose_output(self, title: str, name: str, kinds: str = "") -> Path | None:
        """`name` is the suggestion. Its suffix is added where the user types none, before overwriting is asked."""
        dialog = self._dialog(title, kinds, _Mode.AnyFile)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(name.partition(".")[2])
        dialog.selectFile(name)
        return next(iter(self._ask(dialog)), None)

    def _dialog(self, title: str, kinds: str, mode: QFileDialog.FileMode) -> QFileDialog:
        dialog = QFileDialog(self._window, title, self._preferences.folder, kinds)
        dialog.setFileMode(mode)
        # These two are for Qt's own dialog, which Linux gets. It would offer only the home folder.
        dialog.setSidebarUrls([QUrl("file:"), *map(QUrl.fromLocalFile, _places())])
        dialog.resize(fitting_size(self._window, 860, 520))
        return dialog

    def _ask(self, dialog: QFileDialog) -> list[Path]:
        paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
        dialog.deleteLater()
        if paths:
            self._preferences.folder = str(paths[0].parent)
        return paths


def _places() -> list[str]:
    """The user's usual folders, and any CD or stick."""
    discs = (volume.rootPath() for volume in QStorageInfo.mountedVolumes())
    usual = (QStandardPaths.writableLocation(place) for place in _PLACES)
    return [
        *(folder for folder in dict.fromkeys(usual) if Path(folder).is_dir()),
        *(root for root in discs if root.startswith(_REMOVABLE)),
    ]
