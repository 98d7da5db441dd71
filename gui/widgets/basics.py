"""Small builders that give every panel the same look. Text is always shown as text, never as markup."""

import html
from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

MARGIN = 12

AnyWidget = TypeVar("AnyWidget", bound=QWidget)
Part = QWidget | QLayout | None
"""None is stretch."""


def styled(widget: AnyWidget, role: str) -> AnyWidget:
    """Give it one of the roles of resources/window.qss."""
    widget.setProperty("role", role)
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    return widget


def named(widget: AnyWidget, name: str, about: str = "") -> AnyWidget:
    """Give it the name that a screen reader says, and a tooltip."""
    widget.setAccessibleName(name)
    widget.setToolTip(tip(about))
    return widget


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = styled(QLabel(), role)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    made.setText(text)
    return made


def button(text: str, slot: Callable[[], object], role: str = "") -> QPushButton:
    made = styled(QPushButton(text), role)
    made.clicked.connect(lambda: slot())
    return made


def tip(text: str) -> str:
    """Text made safe for a tooltip, which Qt would otherwise read as HTML."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def column(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def row(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing)


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def panel(layout: QLayout, role: str = "panel") -> QWidget:
    made = styled(QWidget(), role)
    made.setLayout(layout)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidgetResizable(True)
    area.setWidget(content)
    return area


class ElidedLabel(QLabel):
    """One line that gives way to its neighbours, ending in … where it does not fit."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setText(text)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)


class EmptyState(QWidget):
    """What an empty panel shows: what is missing, what to do next, and the buttons that do it."""

    def __init__(self, title: str, advice: str = "", *buttons: QPushButton) -> None:
        super().__init__()
        self.title, self.advice = label(title, "strong", wrap=True), label(advice, "muted", wrap=True)
        for text in (self.title, self.advice):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(None, self.title, self.advice, row(None, *buttons, None), None, margin=16))

    def say(self, title: str, advice: str = "") -> None:
        self.title.setText(title)
        self.advice.setText(advice)


def heading(text: str) -> QLabel:
    return label(text.upper(), "heading")


def page(*parts: Part, margin: int = MARGIN, spacing: int = 8) -> QScrollArea:
    """A column that scrolls, and keeps its parts at the top."""
    area = scrolling(panel(column(*parts, None, margin=margin, spacing=spacing), "plain"))
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def refill(layout: QLayout, widgets: Iterable[QWidget]) -> None:
    while item := layout.takeAt(0):
        if old := item.widget():
            old.hide()
            old.deleteLater()
    for widget in widgets:
        layout.addWidget(widget)


def write(target: QLabel, text: str) -> None:
    """A line that takes no room while it is empty."""
    target.setText(text)
    target.setHidden(not text)


def literal(text: str) -> str:
    """For a button or tick box, which would read & as the mark of a key."""
    return text.replace("&", "&&")
