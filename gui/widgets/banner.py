"""The line under the menus that says what went wrong."""

from PySide6.QtWidgets import QWidget

from gui.state import State
from gui.widgets.basics import button, label, row, styled
from gui.widgets.dialogs import message_box

_LONGEST_TEXT = 600


class Banner(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._message: tuple[str, tuple[str, ...]] = ("", ())
        self.text = label(role="warning", wrap=True)
        self.details = button("Details", self._show_details)
        layout = row(self.text, self.details, button("Dismiss", self.hide))
        layout.setContentsMargins(12, 5, 8, 5)
        layout.setStretch(0, 1)
        styled(self, "banner").setLayout(layout)
        self.hide()
        state.warned.connect(self._warn)
        state.calmed.connect(self.hide)
        state.hide_identity.changed.connect(self._write)

    def _warn(self, text: str, details: tuple[str, ...]) -> None:
        self._message = text, tuple(details)
        self._write()
        self.details.setVisible(bool(details))
        self.show()

    def _write(self) -> None:
        text = self._state.discreet(self._message[0])
        half = _LONGEST_TEXT // 2
        self.text.setText(text if len(text) <= _LONGEST_TEXT else f"{text[:half]} … {text[-half:]}")

    def _show_details(self) -> None:
        box = message_box(self, "Details", self.text.text())
        box.setDetailedText(self._state.discreet("\n".join(self._message[1])))
        box.open()
