"""Getting the public data set: what it is and whose, before anything is fetched."""

from functools import partial
from typing import TYPE_CHECKING

from core.datasets import download
from gui.widgets.basics import MARGIN, button, column, label, row
from gui.widgets.dialogs import Dialog

if TYPE_CHECKING:
    from gui.window import MainWindow


class PublicDataDialog(Dialog):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window, "Get public data", 600, 270)
        self._window = window
        self._folder = download.default_parent()
        self.place = label(role="muted", wrap=True)
        self.get = button("", self._get, "primary")
        self.get.setDefault(True)
        parts = (
            label(download.TITLE, "title"),
            label(download.SUMMARY, wrap=True),
            label(f"Please credit: {download.CREDIT}", wrap=True),
            label(f"About {download.DOWNLOAD_MB} MB, from {download.ADDRESS}", "muted", wrap=True),
            self.place,
            row(button("Another folder…", self._choose), None, button("Cancel", self.reject), self.get),
        )
        self.setLayout(column(*parts, margin=MARGIN + 4, spacing=10))
        self._show()

    def _show(self) -> None:
        present = download.downloaded(self._folder)
        self.place.setText(
            f"{'It is in' if present else 'It will go to'} {self._folder / download.FOLDER_NAME}"
        )
        self.get.setText("Open" if present else "Download")

    def _choose(self) -> None:
        self._folder = self._window.files.choose_folder("Choose where the data set goes") or self._folder
        self._show()

    def _get(self) -> None:
        state = self._window.state
        work = partial(download.download_cheng, self._folder, download.ADDRESS)
        state.jobs.start(
            work, lambda folder: state.open_dataset([folder]), title="Getting public data", lane="download"
        )
        self.accept()
