"""Dialogs that fit the screen, and questions and notices as plain text."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QMessageBox, QWidget

from gui.theme import THEME


def message_box(parent: QWidget, title: str, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setText(text)
    box.finished.connect(box.deleteLater)
    return box


def ask(parent: QWidget, title: str, text: str, answers: Sequence[str]) -> str | None:
    """The chosen answer, or None for Cancel. Enter gives the first, so make that one harmless."""
    box = message_box(parent, title, text)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0])
    box.exec()
    return next(
        (answer for answer, made in zip(answers, buttons, strict=True) if made is box.clickedButton()), None
    )


class Dialog(QDialog):
    """It leaves the window usable, and is gone once closed."""

    def __init__(self, parent: QWidget, title: str, width: int, height: int) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.resize(fitting_size(parent, width, height))
        self.finished.connect(self.deleteLater)


def fitting_size(parent: QWidget, width: int, height: int) -> QSize:
    return QSize(THEME.scaled(width), THEME.scaled(height)).boundedTo(parent.window().size() * 0.9)
