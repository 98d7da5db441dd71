"""A run as text and as JSON."""

from typing import Any

from core.cli.output import list_left_out, print_table
from core.evaluation.metrics import CLASS_METRICS, OVERALL_METRICS
from core.evaluation.run import Run
from core.evaluation.scores import Scores, score_run
from core.reports.numbers import interval_text, metric_text

_SHOWN_BY_CLASS = ("sensitivity", "specificity", "precision", "f1", "auc")


def run_facts(run: Run) -> dict[str, Any]:
    return {
        "protocol": run.protocol.kind,
        "heading": run.heading,
        "synthetic": run.dataset.synthetic,
        "images": len(run.labels),
        "groups": len(set(run.groups.tolist())),
        "grouped_by": "nothing" if run.protocol.kind == "paper" else run.unit,
        "predictions": len(run.tested),
        "classes": run.classes,
        "settings": run.protocol,
        "notes": run.notes,
        "left_out": run.dataset.problems,
    }


def scores_document(scores: Scores) -> dict[str, Any]:
    document: dict[str, Any] = {"confusion": scores.confusion, "baseline": scores.baseline}
    for name, estimate in scores.overall.items():
        document |= {name: estimate.value, f"{name}_ci": [estimate.low, estimate.high]}
    return document | {"positive_class": scores.positive, "by_class": scores.by_class}


def run_document(run: Run) -> dict[str, Any]:
    return (
        run_facts(run)
        | scores_document(score_run(run))
        | {f"by_{run.unit}": scores_document(score_run(run, "group")), "recipe": run.recipe.to_table()}
    )


def print_heading(run: Run) -> None:
    facts = run_facts(run)
    print(f"{run.dataset.name}: {facts['images']:,} images, {facts['groups']:,} {run.unit}s")
    print(run.heading, *run.notes, sep="\n")
    list_left_out(run.dataset.problems)


def print_run(run: Run) -> None:
    scores, by_group = score_run(run), score_run(run, "group")
    print(f"{run.recipe.name} with {run.recipe.classifier.title} on ", end="")
    print_heading(run)
    print()
    print_table(
        [["truth \\ predicted", *run.classes]]
        + [[name, *map(str, row)] for name, row in zip(run.classes, scores.confusion, strict=True)]
    )
    print()
    rows = [["", "each image", "95% interval", f"each {run.unit}", "95% interval"]]
    for metric, title in OVERALL_METRICS.items():
        scope = f" ({scores.positive or 'mean'})" if metric in CLASS_METRICS else ""
        rows.append([title + scope])
        for estimate in scores.overall[metric], by_group.overall[metric]:
            rows[-1] += [metric_text(metric, estimate.value), interval_text(metric, estimate)]
    baselines = [metric_text("accuracy", each.baseline) for each in (scores, by_group)]
    print_table([*rows, ["Always the commonest class", baselines[0], "", baselines[1], ""]])
    print()
    print_table(
        [["", *(CLASS_METRICS[metric] for metric in _SHOWN_BY_CLASS)]]
        + [
            [name, *(metric_text(metric, own[metric].value) for metric in _SHOWN_BY_CLASS)]
            for name, own in scores.by_class.items()
        ]
    )
