"""The line that heads every result, and says how far to trust it."""

from core.evaluation.cohort import Cohort
from core.evaluation.protocols import Protocol
from core.recipes.recipe import Recipe

PAPER_WARNING = "Paper's protocol (our reading), leaks included; not a score for new patients"


def heading(protocol: Protocol, recipe: Recipe, cohort: Cohort, split_count: int) -> str:
    repeats = f", repeated {protocol.repeats} times" if protocol.repeats > 1 else ""
    if protocol.kind == "paper":
        text = f"{PAPER_WARNING}: {_paper_steps(recipe)}{repeats}"
    else:
        design = {
            "grouped": f"{protocol.folds} folds{repeats}",
            "hold-out": f"{protocol.test_fraction:.0%} held out{repeats}",
            "leave-one-out": f"Each of {split_count} left out in turn",
            "table": f"The table's {split_count} folds",
            "given": "A given test set",
        }[protocol.kind]
        text = f"{design}, {cohort.grouping.heading}"
    return f"Synthetic data. {text}" if cohort.dataset.synthetic else text


def _paper_steps(recipe: Recipe) -> str:
    paper = recipe.paper
    steps = [
        "images drawn with replacement" if paper.resample else "",
        "features selected on all the data" if paper.select_on_all and recipe.selectors else "",
        f"{paper.test_fraction:.0%} of images held out"
        if paper.test_fraction
        else f"{paper.folds} folds by image",
    ]
    return ", ".join(filter(None, steps))
