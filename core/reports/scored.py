"""A run with its scores, and those scores as rows of text for any table."""

from dataclasses import dataclass
from typing import Self

from core.evaluation.metrics import CLASS_METRICS, OVERALL_METRICS
from core.evaluation.run import Run
from core.evaluation.scores import Estimate, Level, Scores, score_run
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
