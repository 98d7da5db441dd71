"""The second opinion as a PDF page."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cache
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import Any

from PIL.Image import Image
from reportlab.lib.colors import HexColor, white
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Frame, KeepInFrame, Paragraph, Spacer, Table

from core.base.errors import UserError
from core.base.files import replacing
from core.base.fonts import font_file
from core.evaluation.scores import Scores
from core.opinion import wording
from core.opinion.opinion import Opinion
from core.opinion.reasons import Why
from core.opinion.wording import MAX_NOTE_LETTERS
from core.reports import opinion_pictures as pictures
from core.reports.numbers import interval_text, metric_text
from core.reports.opinion_pictures import FONT, LOOK
from core.reports.plot import short
from core.views.colours import label_colour

_BOLD = f"{FONT}-Bold"
_LEFT, _WIDTH, _GAP = 40, A4[0] - 80, 16
_PICTURE = 250
_MOST_ROWS = 6

Box = tuple[float, float, float, float]
"""Left, top, width and height, in points from the page's top left corner."""


@dataclass(frozen=True)
class Page:
    opinion: Opinion
    name: str
    """Of the image, as the page may show it."""
    note: str = ""


def write_report(path: Path, pages: Iterable[Page]) -> None:
    _register_fonts()
    with replacing(path) as scratch:
        canvas = Canvas(str(scratch), pagesize=A4, initialFontName=FONT)
        canvas.setTitle("Second opinion")
        canvas.setAuthor("Cortexture")
        for page in pages:
            if len(page.note) > MAX_NOTE_LETTERS:
                raise UserError(f"the note is longer than the {MAX_NOTE_LETTERS:,} letters that fit the page")
            _draw(canvas, page)
            canvas.showPage()
        canvas.save()


def _draw(canvas: Canvas, page: Page) -> None:
    opinion = page.opinion
    beside = _LEFT + _PICTURE + _GAP
    _flow(canvas, (_LEFT, 34, _WIDTH, 52), _head(page))
    _key_image(canvas, opinion, (_LEFT, 90, _PICTURE, _PICTURE))
    _flow(canvas, (beside, 88, _LEFT + _WIDTH - beside, _PICTURE), _verdict(opinion, _LEFT + _WIDTH - beside))
    top = 352
    if opinion.why:
        _why(canvas, opinion, opinion.why, top)
        top += 196
    about, half = opinion.judge.about, (_WIDTH - _GAP) / 2
    limits = [about.covers, about.cannot_tell, wording.CLEARS_NOBODY]
    model = [
        _heading("Model and limits"),
        _text(f"{about.title}, version {about.version}"),
        _text(" ".join(limits)),
    ]
    _flow(canvas, (_LEFT, top, half, 128), [*model, _text(wording.NOT_A_DEVICE, bold=True)])
    _flow(canvas, (_LEFT + half + _GAP, top, half, 128), _scores(about.scores, about.scored_on))
    top += 134
    canvas.setStrokeColor(HexColor(LOOK.grid))
    canvas.rect(_LEFT, 36, _WIDTH, A4[1] - top - 36)
    _flow(
        canvas,
        (_LEFT + 8, top + 6, _WIDTH - 16, A4[1] - top - 48),
        [_heading("Reader's note"), _text(page.note)],
    )


def _head(page: Page) -> list[Any]:
    opinion = page.opinion
    header, depth = opinion.scan.header, opinion.scan.volume.depth()
    facts = [
        short(page.name, 70),
        header.description and f"series {header.description}",
        f"slice {opinion.index + 1} of {depth}" if depth > 1 else "",
        f"written {date.today().isoformat()} by Cortexture {version('cortexture')}",
    ]
    parts = [
        _text("Second opinion", 17, bold=True),
        _text(" · ".join(filter(None, facts)), colour=LOOK.muted),
    ]
    if opinion.judge.synthetic:
        parts.append(_text(wording.DEMONSTRATION, bold=True, colour=LOOK.warning))
    return parts


def _verdict(opinion: Opinion, width: float) -> list[Any]:
    colour = LOOK.warning if opinion.reason else LOOK.accent
    parts = [
        _text(opinion.headline, 16, bold=True, colour=colour),
        _text(opinion.qualifier, 9.5),
        Spacer(0, 4),
    ]
    if opinion.is_weighed:
        parts += [pictures.probability_bars(opinion, width, _MOST_ROWS), Spacer(0, 4)]
        parts.append(_text(opinion.judge.about.cannot_tell))
    if opinion.evidence and opinion.evidence.held_out:
        parts.append(_text(wording.HELD_OUT, colour=LOOK.muted))
    if opinion.measurements and opinion.outline:
        parts += [Spacer(0, 8), _heading("Measurements")]
        parts += [
            _text(f"{name}: {value}", 9.5)
            for name, value in wording.measurements(opinion.measurements).items()
        ]
        parts.append(_text(wording.outline_origin(opinion.outline.certainty is not None), colour=LOOK.muted))
    return parts


def _key_image(canvas: Canvas, opinion: Opinion, box: Box) -> None:
    left, top, side, _ = box
    _picture(canvas, pictures.key_picture(opinion), box)
    if letters := opinion.scan.volume.slice(opinion.index).geometry.letters:
        x, y = left + side / 2, A4[1] - top - side / 2 - 3
        canvas.setFillColor(white)
        canvas.setFont(_BOLD, 9)
        canvas.drawString(left + 3, y, letters.left)
        canvas.drawRightString(left + side - 3, y, letters.right)
        canvas.drawCentredString(x, y + side / 2 - 8, letters.top)
        canvas.drawCentredString(x, y - side / 2 + 7, letters.bottom)


def _why(canvas: Canvas, opinion: Opinion, why: Why, top: float) -> None:
    leader = wording.class_title(opinion.ranked[0][0])
    _flow(
        canvas, (_LEFT, top, _WIDTH, 16), [_heading(f"What spoke for {leader} (a hollow bar spoke against)")]
    )
    side, width = 92, (_WIDTH - 92 - 2 * _GAP) / 2
    left = _LEFT
    if opinion.zones is not None:
        _picture(canvas, pictures.zones_picture(opinion, opinion.zones), (left, top + 17, side, side))
        zones = [
            (one.title, one.share, f"{one.share:.0%}", label_colour(at + 1))
            for at, one in enumerate(why.zones)
        ]
        _flow(
            canvas,
            (left + side + _GAP, top + 17, width, side),
            [_text("Zones", bold=True), pictures.bars(zones, width)],
        )
        left += side + width + 2 * _GAP
    families = [(one.title, one.share, f"{one.share:.0%}", LOOK.muted) for one in why.strongest(_MOST_ROWS)]
    _flow(
        canvas,
        (left, top + 17, width, side),
        [_text("Feature families", bold=True), pictures.bars(families, width)],
    )
    _flow(
        canvas,
        (_LEFT, top + 118, _WIDTH, 16),
        [_heading("This lesion (black line) among the cases of each class")],
    )
    each = _WIDTH / len(why.standings)
    for number, standing in enumerate(why.standings):
        plot = pictures.standing_plot(standing, opinion.judge.classes, each - 8)
        _flow(canvas, (_LEFT + number * each, top + 134, each - 8, 56), [plot])


def _scores(scores: Scores, scored_on: str) -> list[Any]:
    accuracy = scores.overall["accuracy"]
    right = f"{metric_text('accuracy', accuracy.value)} right (95% interval {interval_text('accuracy', accuracy)})."
    names = [short(name, 11) for name in scores.classes]
    rows = [
        ["truth ↓ answer →", *names],
        *([name, *row] for name, row in zip(names, scores.confusion, strict=True)),
    ]
    style = [
        ("FONT", (0, 0), (-1, -1), FONT, 7.5),
        ("ALIGN", (1, 0), (-1, -1), "RIGHT"),
        ("VALIGN", (0, 0), (-1, -1), "MIDDLE"),
        ("LEFTPADDING", (0, 0), (0, -1), 0),
        ("LINEBELOW", (0, 0), (-1, 0), 0.5, HexColor(LOOK.grid)),
        *(("FONT", (at, at), (at, at), _BOLD, 7.5) for at in range(1, len(rows))),
    ]
    table = Table(rows, style=style, rowHeights=13, hAlign="LEFT")
    return [_heading("How it scored"), _text(f"{wording.sentence(scored_on)} {right}"), table]


def _picture(canvas: Canvas, picture: Image, box: Box) -> None:
    left, top, width, height = box
    canvas.setFillGray(0)
    canvas.rect(left, A4[1] - top - height, width, height, stroke=0, fill=1)
    canvas.drawImage(
        ImageReader(picture), left, A4[1] - top - height, width, height, preserveAspectRatio=True
    )


def _flow(canvas: Canvas, box: Box, parts: list[Any]) -> None:
    """Shrunk where they would not fit, so that the page is never two."""
    left, top, width, height = box
    frame = Frame(left, A4[1] - top - height, width, height, 0, 0, 0, 0)
    frame.addFromList([KeepInFrame(width, height, parts, mode="shrink")], canvas)


def _heading(words: str) -> Paragraph:
    return _text(words, 9.5, bold=True)


def _text(words: str, size: float = 8, *, bold: bool = False, colour: str = LOOK.text) -> Paragraph:
    font = _BOLD if bold else FONT
    style = ParagraphStyle(
        "", fontName=font, fontSize=size, leading=1.25 * size, spaceAfter=3, textColor=colour
    )
    return Paragraph(escape(words).replace("\n", "<br/>"), style)


@cache
def _register_fonts() -> None:
    """A PDF's built-in fonts know only Latin letters."""
    registerFont(TTFont(FONT, font_file()))
    registerFont(TTFont(_BOLD, font_file(bold=True)))
