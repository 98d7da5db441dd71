"""A comparison as a heat map and as a ranked table."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from core.evaluation.comparison import Cell, Comparison
from core.reports.methods import data_text, settings_text, step_text
from core.reports.numbers import metric_text, p_text
from core.reports.plot import Look, Plot, heat_map, short
from core.reports.scored import figures

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIGNIFICANCE = 0.05
RANKING_HEADER = ("Features", "Classifier", "Accuracy", "95% interval", "Balanced", "Against the best")


class Ranked(NamedTuple):
    row: str
    column: str
    cell: Cell

    def texts(self) -> tuple[str, ...]:
        """Under RANKING_HEADER."""
        overall = self.cell.scores.overall
        return (
            self.row,
            self.column,
            *figures("accuracy", overall["accuracy"]),
            metric_text("balanced_accuracy", overall["balanced_accuracy"].value),
            p_text(self.cell.p_value),
        )


def ranking(comparison: Comparison) -> list[Ranked]:
    """The most accurate first."""
    cells = [
        Ranked(name, step_text(cell.run.recipe.classifier), cell)
        for name, row in zip(comparison.rows, comparison.cells, strict=True)
        for cell in row
    ]
    return sorted(cells, key=lambda each: -each.cell.accuracy)


def grid_plot(comparison: Comparison) -> Plot:
    run = comparison.best.run
    return Plot(
        "comparison",
        "Accuracy by image, in percent",
        f"The best is framed. Cells in bold are not shown to be worse than it (corrected p ≥ {SIGNIFICANCE}).",
        (data_text(run), f"{run.heading}; seed {run.protocol.seed}", "The best of many is optimistic."),
        partial(_heat, comparison),
        (max(6.4, 2.6 + 0.55 * len(comparison.columns)), min(60.0, 1.6 + 0.34 * len(comparison.rows))),
    )


def _column_names(comparison: Comparison) -> list[str]:
    """Settings show only where they are what tells two columns apart."""
    steps = [cell.run.recipe.classifier for cell in comparison.cells[0]]
    titles = [step.title for step in steps]
    return [
        f"{step.name} {settings_text(step)}".strip() if titles.count(step.title) > 1 else name
        for name, step in zip(comparison.columns, steps, strict=True)
    ]


def _heat(comparison: Comparison, figure: "Figure", look: Look) -> None:
    from matplotlib.patches import Rectangle

    accuracies = np.array([[cell.accuracy for cell in row] for row in comparison.cells])
    # At least ten points of range, so that a trifle is not painted as a gulf.
    depths = 1 - (accuracies.max() - accuracies) / max(np.ptp(accuracies), 0.1)
    axes = figure.add_subplot()
    rows, columns = (
        [short(name, 36) for name in comparison.rows],
        _column_names(comparison),
    )
    heat_map(axes, depths, rows, columns, look, cmap=look.ramp(), vmin=-0.1, vmax=1)
    for (row, column), depth in np.ndenumerate(depths):
        p_value = comparison.cells[row][column].p_value
        weight = "bold" if p_value is None or p_value >= SIGNIFICANCE else "normal"
        text = f"{100 * accuracies[row, column]:.1f}"
        axes.text(column, row, text, ha="center", va="center", color=look.ink_on(depth), weight=weight)
        if p_value is None:
            corner = column - 0.5, row - 0.5
            axes.add_patch(Rectangle(corner, 1, 1, fill=False, color=look.text, linewidth=2, clip_on=False))
