"""The list of files that could not be used."""

from collections.abc import Sequence

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from gui.state import State
from gui.widgets.basics import MARGIN, button, column, named, row
from gui.widgets.dialogs import Dialog


def show_left_out(parent: QWidget, state: State, problems: Sequence[str]) -> None:
    dialog = Dialog(parent, "Left out", 760, 420)
    text = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Files and causes")
    text.setPlainText(state.discreet("\n".join(problems)))
    state.hide_identity.changed.connect(dialog.reject)
    dialog.setLayout(column(text, row(None, button("Close", dialog.accept)), margin=MARGIN))
    dialog.show()
