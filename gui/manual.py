"""The manual, in a window of its own."""

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from gui.theme import THEME
from gui.widgets.basics import MARGIN, button, column, named, row
from gui.widgets.dialogs import Dialog
from resources import FOLDER

DOCS = FOLDER.parent / "docs"
_LEADING = ("read", "model-card", "learn", "evaluate", "datasets", "recipes", "results")


def pages() -> list[Path]:
    """Those that most readers want first, and the methods last."""
    leading = [DOCS / f"{name}.md" for name in _LEADING]
    return list(dict.fromkeys([*leading, *sorted(DOCS.glob("*.md")), *sorted(DOCS.glob("*/*.md"))]))


class Manual(Dialog):
    def __init__(self, parent: QWidget, page: str) -> None:
        super().__init__(parent, "Manual", 1150, 760)
        self._pages = pages()
        self.contents = named(QListWidget(), "Pages")
        self.contents.addItems([_text(path).partition("\n")[0].lstrip("# ") for path in self._pages])
        self.contents.setFixedWidth(THEME.scaled(240))
        self.contents.setWordWrap(True)
        self.contents.setSpacing(2)
        self.text = named(QTextBrowser(openLinks=False), "Page")
        foot = row(None, button("Close", self.accept))
        self.setLayout(column(row(self.contents, self.text), foot, margin=MARGIN))
        self.contents.currentRowChanged.connect(self._show)
        self.text.anchorClicked.connect(self._follow)
        self.contents.setCurrentRow(self._pages.index(DOCS / f"{page}.md"))

    def _show(self, place: int) -> None:
        self.text.setMarkdown(_text(self._pages[place]))
        _space_out(self.text.document())

    def _follow(self, link: QUrl) -> None:
        if not link.isRelative():
            QDesktopServices.openUrl(link)
            return
        if link.path():
            target = (self._pages[self.contents.currentRow()].parent / link.path()).resolve()
            self.contents.setCurrentRow([path.resolve() for path in self._pages].index(target))
        # Qt gives headings no anchors.
        for block in _blocks(self.text.document()):
            if block.blockFormat().headingLevel() and _anchor(block.text()) == link.fragment():
                top = self.text.document().documentLayout().blockBoundingRect(block).top()
                self.text.verticalScrollBar().setValue(round(top))


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    return map(document.findBlockByNumber, range(document.blockCount()))


def _space_out(document: QTextDocument) -> None:
    """Qt sets Markdown's tables and paragraphs with no room around them."""
    document.setDocumentMargin(14)
    for table in document.rootFrame().childFrames():
        if isinstance(table, QTextTable):
            frame = table.format()
            frame.setCellPadding(5)
            frame.setBorderBrush(QColor(THEME.colours.border))
            table.setFormat(frame)
    for block in _blocks(document):
        cursor, style = QTextCursor(block), block.blockFormat()
        if not cursor.currentTable() and not style.hasProperty(QTextFormat.Property.BlockCodeFence):
            style.setTopMargin(18 if style.headingLevel() else 3 if block.textList() else 9)
            style.setBottomMargin(3 if block.textList() else 9)
            cursor.setBlockFormat(style)
