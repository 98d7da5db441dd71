"""A plot that can be drawn at any size and in any colours: the same drawing serves the window and the files."""

import io
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np

from core.base.errors import UserError
from core.base.files import replacing
from core.base.palette import ON_LIGHT

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.collections import QuadMesh
    from matplotlib.colors import Colormap
    from matplotlib.figure import Figure

PLOT_FORMATS = ("png", "svg")
FILE_DPI = 200
_CAPTION_LETTERS_AN_INCH = 15
_CAPTION_LINE_INCHES = 0.17
_MARGIN_INCHES = 0.12
_TICK_LETTERS_AN_INCH = 13

# Matplotlib's settings and font caches are shared by all threads.
_drawing = Lock()


@dataclass(frozen=True)
class Look:
    """The defaults are for paper."""

    ground: str = "#ffffff"
    text: str = "#161c23"
    muted: str = "#4f5b69"
    grid: str = "#d5dbe2"
    accent: str = "#0068a5"
    warning: str = "#a35200"
    series: tuple[str, ...] = ON_LIGHT

    def colour(self, index: int) -> str:
        return self.series[index % len(self.series)]

    def ramp(self, signed: bool = False) -> "Colormap":
        from matplotlib.colors import LinearSegmentedColormap

        return LinearSegmentedColormap.from_list("ramp", [self.warning] * signed + [self.ground, self.accent])

    def ink_on(self, depth: float) -> str:
        """The colour of text on that share of the ramp."""
        return self.ground if depth > 0.62 else self.text


@dataclass(frozen=True, eq=False)
class Plot:
    name: str
    """Its file's stem."""
    title: str
    reading: str
    """How to read it."""
    source: tuple[str, ...]
    """The data, settings and protocol that made it. Every saved copy carries these lines."""
    draw: Callable[["Figure", Look], None]
    inches: tuple[float, float] = (6.4, 4.4)


def plot_bytes(plot: Plot, file_format: str) -> bytes:
    """For paper, under its title and source."""
    width, height = plot.inches
    letters = int(width * _CAPTION_LETTERS_AN_INCH)
    lines = [line for text in plot.source for line in textwrap.wrap(text, letters, break_on_hyphens=False)]
    caption = (len(lines) + 2) * _CAPTION_LINE_INCHES + _MARGIN_INCHES
    total, look, stream = height + caption, Look(), io.BytesIO()
    with _drawing:
        figure = _drawn(plot, look, (width, total), FILE_DPI, top=height / total)
        place: dict[str, Any] = {"transform": figure.dpi_scale_trans, "va": "top", "in_layout": False}
        top = total - _MARGIN_INCHES
        figure.text(_MARGIN_INCHES, top, plot.title, size=11, weight="bold", **place)
        below = top - 1.5 * _CAPTION_LINE_INCHES
        figure.text(
            _MARGIN_INCHES, below, "\n".join(lines), size=8, color=look.muted, linespacing=1.5, **place
        )
        figure.savefig(stream, format=file_format, metadata={"Date": None} if file_format == "svg" else None)
    return stream.getvalue()


def save_plot(path: Path, plot: Plot) -> None:
    file_format = path.suffix.lower().lstrip(".")
    if file_format not in PLOT_FORMATS:
        raise UserError(f"{path}: a plot is saved as .png or .svg")
    content = plot_bytes(plot, file_format)
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def plot_pixels(plot: Plot, look: Look, width: int, height: int, dpi: float) -> np.ndarray:
    """RGBA with no caption, for a panel that already says where its results come from."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    with _drawing:
        canvas = FigureCanvasAgg(_drawn(plot, look, (width / dpi, height / dpi), dpi, top=1))
        canvas.draw()
        return np.array(canvas.buffer_rgba())


def short(name: str, letters: int = 28) -> str:
    """A tick label that leaves room for the plot. Names often differ only at their ends."""
    return name if len(name) <= letters else f"{name[: letters // 2 - 1]}…{name[-(letters // 2) :]}"


def heat_map(
    axes: "Axes", values: np.ndarray, rows: list[str], columns: list[str], look: Look, **shading: Any
) -> "QuadMesh":
    """Cell (row, column) is centred on x = column, y = row. `shading` is `cmap`, `vmin` and `vmax`."""
    across, down = (np.arange(len(names) + 1) - 0.5 for names in (columns, rows))
    mesh = axes.pcolormesh(across, down, values, edgecolors=look.grid, linewidth=0.4, **shading)
    across_room = int(axes.figure.bbox.width / axes.figure.dpi * _TICK_LETTERS_AN_INCH) - max(map(len, rows))
    letters = across_room // len(columns) - 2
    if letters >= max(len(word) for name in columns for word in ["", *name.split()]):
        axes.set_xticks(range(len(columns)), [textwrap.fill(name, max(letters, 1)) for name in columns])
    else:
        axes.set_xticks(range(len(columns)), columns, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(rows)), rows)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return mesh


def shares_axes(axes: "Axes", across: str, up: str) -> None:
    """A square of shares, with the diagonal that its curves are judged against."""
    axes.axline((0, 0), slope=1, color=axes.spines["left"].get_edgecolor(), linestyle="--", linewidth=1)
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel=across, ylabel=up, aspect="equal")
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter("{x:.0%}")


def _drawn(plot: Plot, look: Look, inches: tuple[float, float], dpi: float, top: float) -> "Figure":
    from matplotlib import rcParams
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    # Ticks are made as late as the drawing, so these must outlast this call.
    rcParams.update(
        {
            "text.parse_math": False,
            "text.usetex": False,
            "svg.fonttype": "none",
            "svg.hashsalt": "cortexture",
            "font.size": 9,
            "axes.titlesize": 9,
            "legend.frameon": False,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.facecolor": look.ground,
            "axes.edgecolor": look.grid,
            "text.color": look.text,
            "axes.labelcolor": look.muted,
            "xtick.color": look.grid,
            "ytick.color": look.grid,
            "xtick.labelcolor": look.text,
            "ytick.labelcolor": look.text,
        }
    )
    layout = ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.06, rect=(0, 0, 1, top))
    figure = Figure(inches, dpi, facecolor=look.ground, layout=layout)
    plot.draw(figure, look)
    return figure
