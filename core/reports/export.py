"""A run or a comparison as one HTML report, or as a folder of files."""

from collections.abc import Sequence
from pathlib import Path

from core.base.files import replacing
from core.base.progress import report
from core.evaluation.audit_findings import Finding
from core.evaluation.comparison import Comparison
from core.evaluation.run import RUN_SUFFIX, Run, save_run
from core.reports.feature_plots import FEATURE_PLOT_NAMES, feature_plots
from core.reports.grid import grid_plot
from core.reports.pages import write_comparison_page, write_run_page
from core.reports.plot import PLOT_FORMATS, Plot, plot_bytes
from core.reports.result_tables import (
    write_comparison_table,
    write_predictions,
    write_scores,
    write_selection,
)
from core.reports.score_plots import SCORE_PLOT_NAMES, protocols_plot, score_plots
from core.reports.scored import LEVELS, ScoredRun

RUN_REPORT, COMPARISON_REPORT = "report.html", "comparison.html"
_RUN, _PAPER_RUN = f"run{RUN_SUFFIX}", f"paper-protocol{RUN_SUFFIX}"
_PREDICTIONS, _SCORES, _SELECTION, _GRID = "predictions.csv", "scores.csv", "selection.csv", "comparison.csv"


def run_files(folder: Path) -> list[Path]:
    """Every file that `export_run` may write or remove."""
    names = [RUN_REPORT, _RUN, _PAPER_RUN, _PREDICTIONS, _SCORES, _SELECTION]
    return [folder / name for name in names] + _plot_files(folder, [*SCORE_PLOT_NAMES, *FEATURE_PLOT_NAMES])


def comparison_files(folder: Path) -> list[Path]:
    return [folder / COMPARISON_REPORT, folder / _GRID, *_plot_files(folder, ["comparison"])]


def export_run(folder: Path, run: Run, *, paper: Run | None = None, audit: Sequence[Finding] = ()) -> None:
    """`paper` is the same recipe under its paper's protocol. `audit` is what the data's audit found."""
    report("Scoring")
    results = ScoredRun.of(run)
    beside = ScoredRun.of(paper) if paper and run.protocol.kind != "paper" else None
    # Drawing is the slow part. With it done first, a cancelled export leaves an earlier one whole.
    drawn = _drawn(_run_plots(results, beside), PLOT_FORMATS)
    save_run(folder / _RUN, run)
    unused = set(_plot_files(folder, [*SCORE_PLOT_NAMES, *FEATURE_PLOT_NAMES])) - set(_save(folder, drawn))
    if beside:
        save_run(folder / _PAPER_RUN, beside.run)
    for stale in unused if beside else [*unused, folder / _PAPER_RUN]:
        if stale.is_file():
            stale.unlink()
    write_predictions(folder / _PREDICTIONS, run)
    write_scores(folder / _SCORES, results, beside)
    write_selection(folder / _SELECTION, run)
    write_run_page(folder / RUN_REPORT, results, beside, audit, drawn["svg"])


def export_comparison(folder: Path, comparison: Comparison) -> None:
    drawn = _drawn([grid_plot(comparison)], PLOT_FORMATS)
    _save(folder, drawn)
    write_comparison_table(folder / _GRID, comparison)
    write_comparison_page(folder / COMPARISON_REPORT, comparison, drawn["svg"])


def write_report(
    path: Path, results: ScoredRun, paper: ScoredRun | None = None, audit: Sequence[Finding] = ()
) -> None:
    write_run_page(path, results, paper, audit, _drawn(_run_plots(results, paper), ["svg"])["svg"])


def write_comparison_report(path: Path, comparison: Comparison) -> None:
    write_comparison_page(path, comparison, _drawn([grid_plot(comparison)], ["svg"])["svg"])


def _run_plots(results: ScoredRun, paper: ScoredRun | None) -> list[Plot]:
    plots = [plot for level in LEVELS for plot in score_plots(results, level)] + feature_plots(results.run)
    return [*plots, protocols_plot(results, paper)] if paper else plots


def _plot_files(folder: Path, names: Sequence[str]) -> list[Path]:
    return [folder / "plots" / f"{name}.{file_format}" for name in names for file_format in PLOT_FORMATS]


def _drawn(plots: Sequence[Plot], formats: Sequence[str]) -> dict[str, dict[Plot, bytes]]:
    drawn: dict[str, dict[Plot, bytes]] = {file_format: {} for file_format in formats}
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
