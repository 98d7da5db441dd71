"""One pixel's neighbourhood, comparisons, bits and code."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QGridLayout, QWidget

from core.base.errors import UserError
from core.imaging.volume import Slice
from core.transforms.lbp_variants import PATTERNS, Offset, Working, explain_pixel
from core.views.catalogue import Picture
from core.views.kinds.lbp import LbpView
from gui.learn.stage import ImageStage
from gui.state import State
from gui.theme import THEME
from gui.widgets.basics import column, label, panel, row

BITS = 8


class Neighbourhood(QWidget):
    """The compared pixels, enlarged, each with its grey value and its name."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The compared pixels")
        self.values: dict[Offset, float] = {}
        self.names: dict[Offset, str] = {}

    def show_working(self, working: Working | None) -> None:
        comparisons = working.comparisons if working else ()
        self.values = {each.first: each.first_value for each in comparisons}
        self.values |= {each.second: each.second_value for each in comparisons}
        around = [offset for offset in self.values if any(offset)]
        self.names = {(0, 0): "C"} | {offset: f"P{place}" for place, offset in enumerate(around)}
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.values:
            return
        rows, columns = np.abs(list(self.values)).max(axis=0).tolist()
        width = min(self.width() / (2 * columns + 1), THEME.scaled(76))
        height = min(self.height() / (2 * rows + 1), THEME.scaled(56))
        darkest, span = min(self.values.values()), np.ptp(list(self.values.values())) or 1
        with QPainter(self) as painter:
            font = painter.font()
            font.setPixelSize(int(min(THEME.scaled(14), width / 2.6, height / 1.4)))
            painter.setFont(font)
            for (down, right), value in self.values.items():
                cell = QRectF(0, 0, width - 2, height - 2)
                cell.moveCenter(QRectF(self.rect()).center())
                cell.translate(right * width, down * height)
                grey = int(45 + 180 * (value - darkest) / span)
                painter.fillRect(cell, QColor(grey, grey, grey))
                painter.setPen(Qt.GlobalColor.black if grey > 120 else Qt.GlobalColor.white)
                name = f"{self.names[down, right]}\n" if height > 2.5 * font.pixelSize() else ""
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, f"{name}{value:.5g}")
                if not down and not right:
                    painter.setPen(QPen(QColor(THEME.colours.accent), 3))
                    painter.drawRect(cell)


class LbpLesson(ImageStage):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.variant = self.add_choice("Variant", {each.title: name for name, each in PATTERNS.items()})
        self.slice_pane, self.code_pane = self.pane("Slice"), self.pane("Codes")
        self.neighbourhood = Neighbourhood()
        self.code = label(role="title", wrap=True)
        self._lines = [[label(role=role) for role in ("muted", "", "strong", "muted")] for _ in range(BITS)]
        table = QGridLayout()
        table.setVerticalSpacing(0)
        for bit, line in enumerate(self._lines):
            for place, text in enumerate(line):
                table.addWidget(text, bit, place)
                table.setColumnStretch(place, 3 if place < 2 else 2)
        working = column(self.neighbourhood, table, self.code, margin=10)
        working.setStretchFactor(self.neighbourhood, 1)
        card = panel(working, "card")
        card.setFixedWidth(THEME.scaled(330))
        self.set_content(row(self.slice_pane, self.code_pane, card))
        for pane, twin in ((self.slice_pane, self.code_pane), (self.code_pane, self.slice_pane)):
            pane.picked.connect(lambda pane=pane, twin=twin: twin.pick(pane.cell))
        self.slice_pane.picked.connect(self._explain)

    def computation(self) -> Callable[[Slice], Picture]:
        return LbpView(variant=self.variant.currentData()).render

    def present(self) -> None:
        image, codes = self.result
        self.show_slice(self.slice_pane, image)
        self.code_pane.show_picture(codes, image)
        self.slice_pane.offer_pixels()
        self.code_pane.offer_pixels()
        self._explain()

    def _explain(self) -> None:
        image, _ = self.result
        try:
            working = explain_pixel(image.pixels, *self.slice_pane.cell, self.variant.currentData())
            self.code.setText(f"Bits {working.bits} = code {working.code}")
        except UserError:
            working = None
            self.code.setText("Too near the edge for a code")
        self.neighbourhood.show_working(working)
        for bit, line in enumerate(self._lines):
            for text, words in zip(line, self._words(working, bit), strict=True):
                text.setText(words)

    def _words(self, working: Working | None, bit: int) -> tuple[str, ...]:
        if working is None:
            return ("",) * 4
        each, names = working.comparisons[bit], self.neighbourhood.names
        return (
            f"{names[each.first]} > {names[each.second]} ?",
            f"{each.first_value:.5g} > {each.second_value:.5g}",
            "yes: 1" if each.bit else "no: 0",
            f"+ {each.bit << (BITS - 1 - bit)}",
        )
