"""Asking for the reader's note that goes on the report."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from core.opinion.wording import MAX_NOTE_LETTERS
from gui.widgets.basics import MARGIN, button, column, label, named, row
from gui.widgets.dialogs import Dialog


class NoteDialog(Dialog):
    def __init__(self, parent: QWidget, note: str) -> None:
        super().__init__(parent, "Report", 520, 280)
        self.text = named(QPlainTextEdit(note, tabChangesFocus=True), "Your note")
        self.room = label(role="small")
        self.save = button("Save…", self.accept, "primary")
        self.save.setDefault(True)
        foot = row(self.room, None, self.save, button("Cancel", self.reject))
        self.setLayout(column(label("Your note, which may stay empty:"), self.text, foot, margin=MARGIN))
        self.text.textChanged.connect(self._count)
        self._count()

    def _count(self) -> None:
        length = len(self.text.toPlainText())
        self.room.setText(f"{length:,} of the {MAX_NOTE_LETTERS:,} letters that fit the page")
        self.save.setEnabled(length <= MAX_NOTE_LETTERS)
