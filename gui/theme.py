"""Colours and type: dark or light, usual or large, switched live. The hues are safe for colour-blind eyes."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from core.base.palette import ON_DARK, ON_LIGHT
from resources import FOLDER

USUAL_TYPE_PX = 13
LARGE_TYPE_PX = 17


@dataclass(frozen=True)
class Colours:
    window: str
    panel: str
    raised: str
    border: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    selection: str
    warning: str
    warning_ground: str
    series: tuple[str, ...]

    def of_series(self, index: int) -> str:
        """The colour of a class or a curve."""
        return self.series[index % len(self.series)]


DARK = Colours(
    window="#101317",
    panel="#171b21",
    raised="#232932",
    border="#2e3641",
    text="#dfe5ec",
    muted="#97a2b0",
    faint="#5c6673",
    accent="#56b4e9",
    on_accent="#08131b",
    selection="#1f3c50",
    warning="#f0b03c",
    warning_ground="#382c14",
    series=ON_DARK,
)
LIGHT = Colours(
    window="#e9edf1",
    panel="#fafbfc",
    raised="#e3e8ee",
    border="#c3ccd6",
    text="#161c23",
    muted="#4f5b69",
    faint="#929ca8",
    accent="#0068a5",
    on_accent="#ffffff",
    selection="#cbe4f5",
    warning="#7d4e00",
    warning_ground="#fcebc4",
    series=ON_LIGHT,
)


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = DARK
        self.type_px = 0

    def apply(self, light: bool = False, large: bool = False) -> None:
        wanted = LIGHT if light else DARK, LARGE_TYPE_PX if large else USUAL_TYPE_PX
        if wanted == (self.colours, self.type_px):
            return
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        if not self.type_px:
            application.setStyle("Fusion")
        self.colours, self.type_px = wanted
        font = application.font()
        font.setPixelSize(self.type_px)
        application.setFont(font)
        application.setPalette(_palette(self.colours))
        application.setStyleSheet(
            Template((FOLDER / "window.qss").read_text(encoding="utf-8")).substitute(
                asdict(self.colours),
                body=f"{self.type_px}px",
                small=f"{self.type_px - 2}px",
                large=f"{self.type_px + 3}px",
                huge=f"{self.type_px * 2}px",
                icons=(FOLDER / "icons").as_posix(),
            )
        )
        self.changed.emit()

    def scaled(self, pixels: float) -> int:
        """A length designed for the usual type, grown with the type."""
        return round(pixels * (self.type_px or USUAL_TYPE_PX) / USUAL_TYPE_PX)


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.raised), QColor(colours.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    for roles, colour in (
        (texts, colours.text),
        ((role.Base,), colours.panel),
        ((role.AlternateBase, role.ToolTipBase), colours.raised),
        ((role.Highlight,), colours.selection),
        ((role.Link, role.Accent), colours.accent),
        ((role.PlaceholderText,), colours.muted),
        ((role.Mid,), colours.border),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.faint))
    return palette


THEME = Theme()
