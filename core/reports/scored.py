"""A run with its scores, and those scores as rows of text for any table."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.evaluation import insights
from core.evaluation.metrics import CLASS_METRICS, OVERALL_METRICS
from core.evaluation.run import Run
from core.evaluation.scores import Estimate, Level, Scores, predictions_of, score_run
from core.reports.numbers import interval_text, metric_text

LEVELS: tuple[Level, ...] = ("image", "group")
BASELINE = "Always the commonest class"

Figures = tuple[str, str]
"""A value and its 95% interval."""


@dataclass(frozen=True, eq=False)
class ScoredRun:
    run: Run
    scores: dict[Level, Scores]

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(run, {level: score_run(run, level) for level in LEVELS})

    def unit(self, level: Level) -> str:
        """What one count is: an image, a patient, or a group where patients are unknown."""
        return "image" if level == "image" else self.run.unit

    def in_cell(self, level: Level, truth: int, predicted: int) -> np.ndarray:
        """The predictions behind one cell, each case once. By group, all those of the groups in it."""
        run = self.run
        if level == "image":
            rows = insights.in_cell(run, truth, predicted)
        else:
            pooled = predictions_of(run, level)
            groups = pooled.groups[(pooled.truth == truth) & (pooled.predicted == predicted)]
            rows = np.flatnonzero(np.isin(run.groups[run.tested], groups) & (run.truth == truth))
            rows = rows[np.argsort(run.groups[run.tested[rows]], kind="stable")]
        return rows[np.sort(np.unique(run.tested[rows], return_index=True)[1])]


def holds_for_new_patients(run: Run) -> bool:
    """If not, its heading shows as a warning."""
    return run.protocol.kind != "paper" and run.unit == "patient" and not run.dataset.synthetic


def gap_text(held: ScoredRun, paper: ScoredRun, level: Level = "image") -> str:
    ours, theirs = (each.scores[level].overall["accuracy"].value or 0.0 for each in (held, paper))
    gap = f"{100 * abs(theirs - ours):.1f} points {'higher' if theirs >= ours else 'lower'}"
    return (
        f"With the same features and classifier, the paper's protocol scores {gap} by {held.unit(level)}. "
        f"It does not keep {held.run.unit}s apart, so report the figure that does."
    )


def figures(metric: str, estimate: Estimate) -> Figures:
    return metric_text(metric, estimate.value), interval_text(metric, estimate)


def metric_title(metric: str, scores: Scores) -> str:
    """An overall metric's name, with the class that it describes or the word that it is a mean."""
    scope = f" ({scores.positive or 'mean'})" if metric in CLASS_METRICS else ""
    return OVERALL_METRICS[metric] + scope


def overall_rows(*columns: Scores) -> dict[str, list[Figures]]:
    rows = {
        metric_title(metric, columns[0]): [figures(metric, each.overall[metric]) for each in columns]
        for metric in OVERALL_METRICS
    }
    return rows | {BASELINE: [(metric_text("accuracy", each.baseline), "") for each in columns]}


def class_rows(scores: Scores) -> dict[str, list[Figures]]:
    """A row a class, in the order of CLASS_METRICS."""
    return {
        name: [figures(metric, own[metric]) for metric in CLASS_METRICS]
        for name, own in scores.by_class.items()
    }
