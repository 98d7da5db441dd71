"""Results as CSV. Every row says which protocol it comes from."""

from collections.abc import Iterator
from pathlib import Path

from core.evaluation.comparison import Comparison
from core.evaluation.insights import selection_rates
from core.evaluation.run import Run
from core.evaluation.scores import Estimate
from core.reports.grid import ranking
from core.reports.scored import ScoredRun
from core.reports.tables import write_csv


def write_predictions(path: Path, run: Run) -> None:
    header = ["image", "case", "group", "split", "truth", "prediction"]
    columns = (
        run.tested,
        run.groups[run.tested],
        run.split_numbers,
        run.truth,
        run.predicted,
        run.probabilities,
    )
    cases, classes = run.dataset.cases, run.classes
    rows = (
        [
            cases[case].name,
            case + 1,
            group + 1,
            split + 1,
            classes[truth],
            classes[called],
            *shares,
            run.heading,
        ]
        for case, group, split, truth, called, shares in zip(
            *(each.tolist() for each in columns), strict=True
        )
    )
    write_csv(path, [*header, *(f"p_{name}" for name in classes), "protocol"], rows)


def write_scores(path: Path, results: ScoredRun, paper: ScoredRun | None = None) -> None:
    write_csv(
        path,
        ["by", "class", "metric", "value", "low", "high", "protocol"],
        (row for each in (results, paper) if each for row in _score_rows(each)),
    )


def write_selection(path: Path, run: Run) -> None:
    rates = zip(run.columns, selection_rates(run).tolist(), strict=True)
    write_csv(path, ["feature", "share_of_splits", "protocol"], ([*each, run.heading] for each in rates))


def write_comparison_table(path: Path, comparison: Comparison) -> None:
    metrics = list(comparison.best.scores.overall)
    columns = [metric + end for metric in metrics for end in ("", "_low", "_high")]
    write_csv(
        path,
        ["features", "classifier", "p_value", *columns, "protocol"],
        (
            [row, column, cell.p_value]
            + [number for metric in metrics for number in _numbers(cell.scores.overall[metric])]
            + [cell.run.heading]
            for row, column, cell in ranking(comparison)
        ),
    )


def _score_rows(results: ScoredRun) -> Iterator[list[object]]:
    for level, scores in results.scores.items():
        unit, heading = results.unit(level), results.run.heading
        for name, estimates in [("", scores.overall), *scores.by_class.items()]:
            for metric, estimate in estimates.items():
                yield [unit, name, metric, *_numbers(estimate), heading]
        yield [unit, "", "baseline", scores.baseline, None, None, heading]


def _numbers(estimate: Estimate) -> tuple[float | None, ...]:
    return estimate.value, estimate.low, estimate.high
