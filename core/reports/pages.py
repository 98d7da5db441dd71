"""HTML reports that stand alone. They name the data set, but none of its patients or images."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomli_w
from jinja2 import Environment, FileSystemLoader, StrictUndefined

import resources
from core.base.files import replacing
from core.evaluation.audit_findings import Finding
from core.evaluation.comparison import BEST_OF_MANY, Comparison
from core.evaluation.insights import confident_mistakes
from core.evaluation.metrics import CLASS_METRICS
from core.reports import methods, scored
from core.reports.grid import RANKING_HEADER, ranking
from core.reports.plot import Plot
from core.reports.scored import LEVELS, ScoredRun

MISTAKES_LISTED = 15

Drawings = Mapping[Plot, bytes]
"""Plots as SVG."""


def write_run_page(
    path: Path, results: ScoredRun, paper: ScoredRun | None, audit: Sequence[Finding], drawings: Drawings
) -> None:
    run = results.run
    mistakes = [
        {
            "case": run.tested[row] + 1,
            "group": run.groups[run.tested[row]] + 1,
            "truth": run.classes[run.labels[run.tested[row]]],
            "predicted": run.classes[run.probabilities[row].argmax()],
            "confidence": f"{run.probabilities[row].max():.0%}",
        }
        for row in confident_mistakes(run)[:MISTAKES_LISTED]
    ]
    _write(
        path,
        "run.html",
        drawings,
        run=run,
        results=results,
        paper=paper,
        levels=LEVELS,
        class_metrics=CLASS_METRICS.values(),
        mistakes=mistakes,
        audit=audit,
        recipe_toml=tomli_w.dumps(run.recipe.to_table()),
    )


def write_comparison_page(path: Path, comparison: Comparison, drawings: Drawings) -> None:
    _write(
        path,
        "comparison.html",
        drawings,
        run=comparison.best.run,
        comparison=comparison,
        header=RANKING_HEADER,
        ranking=ranking(comparison),
        caution=BEST_OF_MANY,
    )


def _write(path: Path, template: str, drawings: Drawings, **facts: Any) -> None:
    templates = Environment(
        loader=FileSystemLoader(resources.FOLDER / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    plots = {plot.name: (plot, base64.b64encode(svg).decode()) for plot, svg in drawings.items()}
    page = templates.get_template(template).render(facts, plots=plots, methods=methods, scored=scored)
    with replacing(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace")
