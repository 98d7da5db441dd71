"""A run or a comparison as a folder of files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from core.base.files import replacing
from core.base.progress import report
from core.evaluation.comparison import Comparison
from core.evaluation.run import RUN_SUFFIX, Run, save_run
from core.evaluation.scores import Estimate
from core.reports.feature_plots import FEATURE_PLOT_NAMES, feature_plots
from core.reports.grid import grid_plot, ranking
from core.reports.plot import PLOT_FORMATS, Plot, plot_bytes
from core.reports.score_plots import SCORE_PLOT_NAMES, protocols_plot, score_plots
from core.reports.scored import LEVELS, ScoredRun
from core.reports.tables import write_csv

RUN_REPORT, COMPARISON_REPORT = "report.html", "comparison.html"
_RUN, _PAPER_RUN = f"run{RUN_SUFFIX}", f"paper-protocol{RUN_SUFFIX}"
_PREDICTIONS, _SCORES, _GRID = "predictions.csv", "scores.csv", "comparison.csv"


def run_files(folder: Path) -> list[Path]:
    """Every file that `export_run` may write or remove."""
    names = [RUN_REPORT, _RUN, _PAPER_RUN, _PREDICTIONS, _SCORES]
    return [folder / name for name in names] + _plot_files(folder, [*SCORE_PLOT_NAMES, *FEATURE_PLOT_NAMES])


def comparison_files(folder: Path) -> list[Path]:
    return [folder / COMPARISON_REPORT, folder / _GRID, *_plot_files(folder, ["comparison"])]


def export_run(folder: Path, run: Run, *, paper: Run | None = None, name_files: bool = False) -> None:
    """`paper` is the same recipe under its paper's protocol. `name_files` lets the HTML name the images."""
    from core.reports.pages import write_run_page

    report("Scoring")
    results = ScoredRun.of(run)
    beside = ScoredRun.of(paper) if paper and run.protocol.kind != "paper" else None
    plots = [plot for level in LEVELS for plot in score_plots(results, level)] + feature_plots(run)
    plots += [protocols_plot(results, beside)] if beside else []
    # Drawing is the slow part. With it done first, a cancelled export leaves an earlier one whole.
    drawn = _drawn(plots)
    save_run(folder / _RUN, run)
    unused = set(_plot_files(folder, [*SCORE_PLOT_NAMES, *FEATURE_PLOT_NAMES])) - set(_save(folder, drawn))
    if beside:
        save_run(folder / _PAPER_RUN, beside.run)
    for stale in unused if beside else [*unused, folder / _PAPER_RUN]:
        if stale.is_file():
            stale.unlink()
    _write_predictions(folder / _PREDICTIONS, run)
    write_csv(
        folder / _SCORES,
        ["by", "class", "metric", "value", "low", "high", "protocol"],
        (row for each in (results, beside) if each for row in _score_rows(each)),
    )
    write_run_page(folder / RUN_REPORT, results, beside, drawn["svg"], name_files=name_files)


def export_comparison(folder: Path, comparison: Comparison) -> None:
    from core.reports.pages import write_comparison_page

    drawn = _drawn([grid_plot(comparison)])
    _save(folder, drawn)
    metrics = list(comparison.best.scores.overall)
    columns = [metric + end for metric in metrics for end in ("", "_low", "_high")]
    write_csv(
        folder / _GRID,
        ["features", "classifier", "p_value", *columns, "protocol"],
        (
            [row, column, cell.p_value]
            + [number for metric in metrics for number in _numbers(cell.scores.overall[metric])]
            + [cell.run.heading]
            for row, column, cell in ranking(comparison)
        ),
    )
    write_comparison_page(folder / COMPARISON_REPORT, comparison, drawn["svg"])


def _plot_files(folder: Path, names: Sequence[str]) -> list[Path]:
    return [folder / "plots" / f"{name}.{file_format}" for name in names for file_format in PLOT_FORMATS]


def _drawn(plots: Sequence[Plot]) -> dict[str, dict[Plot, bytes]]:
    drawn: dict[str, dict[Plot, bytes]] = {file_format: {} for file_format in PLOT_FORMATS}
    for done, plot in enumerate(plots):
        report("Drawing plots", done, len(plots))
        for file_format, contents in drawn.items():
            contents[plot] = plot_bytes(plot, file_format)
    return drawn


def _save(folder: Path, drawn: dict[str, dict[Plot, bytes]]) -> list[Path]:
    written = []
    for plot in drawn["svg"]:
        for path, file_format in zip(_plot_files(folder, [plot.name]), PLOT_FORMATS, strict=True):
            with replacing(path) as scratch:
                scratch.write_bytes(drawn[file_format][plot])
            written.append(path)
    return written


def _write_predictions(path: Path, run: Run) -> None:
    header = [
        "image",
        "case",
        "group",
        "split",
        "truth",
        "prediction",
        *(f"p_{name}" for name in run.classes),
    ]
    columns = (
        run.tested,
        run.groups[run.tested],
        run.split_numbers,
        run.truth,
        run.predicted,
        run.probabilities,
    )
    rows = (
        [
            run.dataset.cases[case].name,
            case + 1,
            group + 1,
            split + 1,
            run.classes[truth],
            run.classes[predicted],
        ]
        + [*probabilities, run.heading]
        for case, group, split, truth, predicted, probabilities in zip(
            *(column.tolist() for column in columns), strict=True
        )
    )
    write_csv(path, [*header, "protocol"], rows)


def _score_rows(results: ScoredRun) -> Iterator[list[object]]:
    for level, scores in results.scores.items():
        unit, heading = results.unit(level), results.run.heading
        for name, estimates in [("", scores.overall), *scores.by_class.items()]:
            for metric, estimate in estimates.items():
                yield [unit, name, metric, *_numbers(estimate), heading]
        yield [unit, "", "baseline", scores.baseline, None, None, heading]


def _numbers(estimate: Estimate) -> tuple[float | None, ...]:
    return estimate.value, estimate.low, estimate.high
