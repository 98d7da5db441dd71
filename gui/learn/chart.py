"""A live plot in the theme's colours."""

import html

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QSizePolicy

from gui.theme import THEME

SYMBOLS = ("o", "t1", "s", "d", "star", "p", "t", "h")
"""Classes differ in shape as well as in colour."""


class Chart(pg.PlotWidget):
    def __init__(self, across: str = "", up: str = "") -> None:
        super().__init__(enableMenu=False)
        self.setAntialiasing(True)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.plotItem.layout.setContentsMargins(6, 10, 12, 6)
        self.key = self.addLegend(offset=(-6, 4), verSpacing=-4)
        for side in "bottom", "left":
            # Once only: on an axis that has a label and a range, this call itself rescales the numbers.
            self.getAxis(side).enableAutoSIPrefix(False)
        self.name_axes(across, up)
        THEME.changed.connect(self._colour)

    def name_axes(self, across: str, up: str) -> None:
        self._names = {"bottom": across, "left": up}
        self.setAccessibleName(f"{up} by {across}")
        self._colour()

    def _colour(self) -> None:
        colours, font = THEME.colours, QFont()
        font.setPixelSize(THEME.scaled(12))
        self.setBackground(colours.panel)
        ground = QColor(colours.panel)
        ground.setAlpha(210)
        self.key.setBrush(ground)
        self.key.setLabelTextColor(colours.text)
        self.key.setLabelTextSize(f"{THEME.scaled(12)}px")
        for _, entry in self.key.items:
            entry.setText(entry.text)  # Or it keeps the look that it was made with.
        for side, name in self._names.items():
            axis = self.getAxis(side)
            axis.setPen(colours.faint)
            axis.setTextPen(colours.muted)
            axis.setTickFont(font)
            axis.setStyle(maxTickLevel=0)
            axis.setLabel(html.escape(name), **{"color": colours.muted, "font-size": f"{THEME.scaled(12)}px"})


def series_colour(index: int, alpha: int = 255) -> QColor:
    colour = QColor(THEME.colours.of_series(index))
    colour.setAlpha(alpha)
    return colour
