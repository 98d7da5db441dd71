"""Plots of a run's features. They describe all of its images, and feed nothing back into its scores."""

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from core.evaluation import insights
from core.evaluation.run import Run
from core.reports.methods import source_lines
from core.reports.plot import Look, Plot, heat_map, short

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FEATURE_PLOT_NAMES = ("features-by-class", "correlation", "selection", "error-curve")
_BOXED, _CORRELATED = 6, 20
_MOST_NAMED, _MOST_LABELLED_BARS = 40, 12
_MOST_CURVES = 20


def feature_plots(run: Run, column: int | None = None) -> list[Plot]:
    """Those that this run has. With a `column`, the box plot shows that feature alone."""
    boxes, correlation, selection, error_curve = FEATURE_PLOT_NAMES
    source = source_lines(run)
    leading = (
        "the most often selected features"
        if run.recipe.selectors
        else "the features that best part the classes"
    )
    plots = [
        Plot(
            boxes,
            "Features by class",
            "Median, quartiles, and whiskers from the 5th to the 95th percentile of all images"
            + (f", for {leading}." if column is None else "."),
            source,
            partial(_boxes, run, column),
        ),
        Plot(
            correlation,
            "Correlation of features",
            f"Pearson's r over all images, for {leading}.",
            source,
            partial(_correlation, run),
            (6.4, 5.2),
        ),
    ]
    if run.recipe.selectors:
        reading = "Features that few splits choose are unlikely to be chosen again on other patients."
        plots.append(
            Plot(selection, "How often features were selected", reading, source, partial(_selection, run))
        )
    if any(fit.error_curve for fit in run.fits):
        reading = "One line a split; the dot is the count that it kept. This error chose the count, so it is no score."
        plots.append(Plot(error_curve, "IChi2's error curve", reading, source, partial(_error_curves, run)))
    return plots


def _boxes(run: Run, column: int | None, figure: "Figure", look: Look) -> None:
    columns = insights.leading_columns(run, _BOXED).tolist() if column is None else [column]
    across = min(len(columns), 2)
    grid = figure.subplots(math.ceil(len(columns) / across), across, squeeze=False, sharey=True).ravel()
    for axes, shown in zip(grid, columns, strict=False):
        parts = axes.boxplot(
            insights.values_by_class(run, shown),
            orientation="horizontal",
            whis=(5, 95),
            showfliers=False,
            showcaps=False,
            patch_artist=True,
            widths=0.6,
            manage_ticks=False,
            medianprops={"color": look.text},
            whiskerprops={"color": look.muted},
        )
        for index, box in enumerate(parts["boxes"]):
            box.set(facecolor=look.colour(index), linewidth=0)
        axes.set_title(short(run.columns[shown], 38), loc="left")
        axes.locator_params(axis="x", nbins=4)
        axes.tick_params(labelsize=8)
    for unused in grid[len(columns) :]:
        unused.set_visible(False)
    grid[0].set_yticks(range(1, len(run.classes) + 1), [short(name, 18) for name in run.classes])
    grid[0].set_ylim(len(run.classes) + 0.5, 0.5)


def _correlation(run: Run, figure: "Figure", look: Look) -> None:
    columns = np.sort(insights.leading_columns(run, _CORRELATED))
    names = [short(run.columns[column], 24) for column in columns]
    axes = figure.add_subplot()
    values = insights.correlations(run, columns)
    mesh = heat_map(axes, values, names, names, look, cmap=look.ramp(signed=True), vmin=-1, vmax=1)
    axes.tick_params(labelsize=7.5)
    figure.colorbar(mesh, label="r", ticks=[-1, -0.5, 0, 0.5, 1], shrink=0.7)


def _selection(run: Run, figure: "Figure", look: Look) -> None:
    """A bar for each feature that was ever kept or, where those are too many to name, a count at each rate."""
    rates = insights.selection_rates(run)
    ever, always = int(np.count_nonzero(rates)), np.count_nonzero(rates == 1)
    axes = figure.add_subplot()
    if ever <= _MOST_NAMED:
        columns = insights.leading_columns(run, ever)
        axes.barh(range(ever), rates[columns], 0.7, color=look.accent)
        names = [short(run.columns[column], 40) for column in columns]
        axes.set_yticks(range(ever), names, size=8 if ever <= _MOST_NAMED // 2 else 6.5)
        axes.set(xlim=(0, 1), ylim=(ever - 0.5, -0.5))
    else:
        shares, counts = np.unique(rates[rates > 0], return_counts=True)
        bars = axes.bar(shares, counts, max(0.7 / len(run.fits), 0.005), color=look.accent)
        if len(run.fits) <= _MOST_LABELLED_BARS:
            axes.bar_label(bars, fmt="{:,.0f}", padding=2)
            axes.set_xticks(shares)
        axes.set(ylabel="Features")
    axes.set(xlabel="Share of splits that kept the feature")
    axes.xaxis.set_major_formatter("{x:.0%}")
    axes.set_title(f"Of {len(rates):,} features, {ever:,} were ever kept and {always:,} always", loc="left")


def _error_curves(run: Run, figure: "Figure", look: Look) -> None:
    axes = figure.add_subplot()
    for counts, errors in [fit.error_curve for fit in run.fits if fit.error_curve][:_MOST_CURVES]:
        axes.plot(counts, errors, color=look.accent, linewidth=1, alpha=0.6)
        best = int(np.argmin(errors))
        axes.plot(counts[best], errors[best], "o", color=look.warning, zorder=3)
    axes.set(xlabel="Features kept", ylabel="Error on the selection's own folds")
    axes.yaxis.set_major_formatter("{x:.1%}")
