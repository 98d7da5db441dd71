"""Plots of how well a run predicted."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from core.evaluation import insights
from core.evaluation.scores import Level, Scores, predictions_of
from core.reports.methods import source_lines
from core.reports.numbers import metric_text
from core.reports.plot import Look, Plot, heat_map, shares_axes, short
from core.reports.scored import LEVELS, ScoredRun

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SCORE_PLOT_NAMES = (
    *(f"{kind}-by-{level}" for kind in ("confusion", "roc", "calibration") for level in LEVELS),
    "protocols",
)
_MOST_CLASSES_WITH_NUMBERS = 16
_MOST_CLASSES_IN_A_LEGEND = 12
_INCHES_FOR_A_LEGEND_INSIDE = 3.6
_LINE_STYLES = ("-", "--", ":")


def confusion_plot(scored: ScoredRun, level: Level) -> Plot:
    side = max(4.4, 0.45 * min(len(scored.run.classes), 24))
    return Plot(
        f"confusion-by-{level}",
        f"Confusion matrix, by {scored.unit(level)}",
        "Rows are the truth. The shade is the share of the row.",
        source_lines(scored.run),
        partial(_confusion, scored.scores[level]),
        (side + 2, side),
    )


def score_plots(scored: ScoredRun, level: Level) -> list[Plot]:
    unit, source = scored.unit(level), source_lines(scored.run)
    return [
        confusion_plot(scored, level),
        Plot(
            f"roc-by-{level}",
            f"ROC curves, by {unit}",
            "Each class against the rest. The dashed diagonal is chance.",
            source,
            partial(_roc, scored, level),
        ),
        Plot(
            f"calibration-by-{level}",
            f"Calibration, by {unit}",
            "Points under the diagonal are overconfident. Each is labelled with its number of answers.",
            source,
            partial(_calibration, scored, level),
        ),
    ]


def protocols_plot(held: ScoredRun, paper: ScoredRun) -> Plot:
    return Plot(
        "protocols",
        "The paper's protocol beside the grouped one",
        "Accuracy by image, with 95% intervals. The features and the classifier are the same.",
        (*source_lines(held.run), paper.run.heading),
        partial(_protocols, held, paper),
        (6.4, 2.0),
    )


def _confusion(scores: Scores, figure: "Figure", look: Look) -> None:
    counts = np.array(scores.confusion)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes = figure.add_subplot()
    names = [short(name, 18) for name in scores.classes]
    heat_map(axes, shares, names, names, look, cmap=look.ramp(), vmin=0, vmax=1)
    axes.set(xlabel="Predicted", ylabel="Truth")
    if len(names) <= _MOST_CLASSES_WITH_NUMBERS:
        for (row, column), share in np.ndenumerate(shares):
            text = f"{counts[row, column]:,}" + (f"\n{share:.1%}" if len(names) <= 8 else "")
            axes.text(column, row, text, ha="center", va="center", color=look.ink_on(share), linespacing=1.5)


def _roc(scored: ScoredRun, level: Level, figure: "Figure", look: Look) -> None:
    axes = figure.add_subplot()
    shares_axes(axes, "False positive rate", "Sensitivity")
    lines, labels = [], []
    for name, curve in insights.roc_curves(predictions_of(scored.run, level)).items():
        index = scored.run.classes.index(name)
        style = _LINE_STYLES[index // len(look.series) % len(_LINE_STYLES)]
        lines += axes.plot(*curve, color=look.colour(index), linestyle=style, linewidth=1.6)
        auc = scored.scores[level].by_class[name]["auc"].value
        labels.append(f"{short(name, 18)}, AUC {metric_text('auc', auc)}")
    if 0 < len(lines) <= _MOST_CLASSES_IN_A_LEGEND:
        if figure.get_figwidth() >= _INCHES_FOR_A_LEGEND_INSIDE:
            axes.legend(lines, labels, loc="lower right")
        else:
            figure.legend(lines, labels, loc="outside lower center")


def _calibration(scored: ScoredRun, level: Level, figure: "Figure", look: Look) -> None:
    axes = figure.add_subplot()
    shares_axes(axes, "Confidence in the answer", "Answers that were right")
    bins = insights.calibration(predictions_of(scored.run, level))
    axes.plot(bins.confidences, bins.accuracies, "o-", color=look.accent, clip_on=False)
    for confidence, accuracy, count in zip(*bins, strict=True):
        place = confidence, accuracy
        axes.annotate(f"{count:,}", place, (5, -11), textcoords="offset points", size=8, color=look.muted)


def _protocols(held: ScoredRun, paper: ScoredRun, figure: "Figure", look: Look) -> None:
    axes = figure.add_subplot()
    for row, (scored, colour) in enumerate([(held, look.accent), (paper, look.warning)]):
        accuracy = scored.scores["image"].overall["accuracy"]
        axes.barh(row, accuracy.value or 0, 0.6, color=colour)
        axes.plot([accuracy.low or 0, accuracy.high or 0], [row, row], "|-", color=look.text, clip_on=False)
        text = metric_text("accuracy", accuracy.value)
        axes.annotate(text, (accuracy.high or 0, row), (6, 0), textcoords="offset points", va="center")
    axes.set_yticks(
        [0, 1], [f"{held.run.unit.capitalize()}s kept apart", "Paper's protocol,\nleaks included"]
    )
    axes.set(xlim=(0, 1), ylim=(1.5, -0.5), xlabel="Accuracy")
    axes.xaxis.set_major_formatter("{x:.0%}")
