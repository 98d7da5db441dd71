"""Prints the table of docs/results.md: each paper's figure, ours under its protocol, and ours grouped.

uv run python tests/benchmarks/papers.py DATA [WORD ...]

Words choose the rows whose recipe, method or data holds them.
"""

import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

# One split of a tenth of the slices moves by two points with the seed, so several are pooled.
SINGLE_SPLIT_REPEATS = 5

DATA_NAMES = {
    "cheng": "Cheng",
    "sartaj": "Sartaj",
    "yes-no": "yes-no",
    "lgg-flair": "LGG FLAIR",
}
NOT_HERE = "not here"
MOST_OF_CHENG = "3,064 Cheng slices; four fifths are here"


@dataclass(frozen=True)
class Trial:
    recipe: str
    method: str
    data: str
    task: str
    figure: str = ""
    """The paper's accuracy on this task, if it reports one."""
    papers_data: str = ""
    classifier: str = ""
    classes: dict = field(default_factory=dict)
    has_paper: bool = True


TRIALS = [
    Trial(
        "nlbp", "step 1, 1-NN", "sartaj", "tumour or none", "99.12%", f"4,600 Kaggle images; {NOT_HERE}",
        classes={"tumour_or_none": True},
    ),
    Trial("nlbp", "step 1, 1-NN", "cheng", "three types"),
    Trial("mmtf-lssvm", "LS-SVM", "yes-no", "tumour or none", "98.97%", f"259 T1 images; {NOT_HERE}"),
    Trial("mmtf-lssvm", "LS-SVM", "cheng", "three types"),
    Trial("ns-slt", "3 GLRLM, SVM", "lgg-flair", "grade", "98.94%", f"285 BraTS 2017 patients; {NOT_HERE}"),
    Trial("ns-slt", "3 GLRLM, SVM", "cheng", "three types"),
    Trial("radiomics", "20 features, forest", "cheng", "three types", "84.0%", MOST_OF_CHENG),
    Trial("radiomics", "20 features, BiLSTM", "cheng", "three types", "80.1%", MOST_OF_CHENG, "bilstm"),
    Trial(
        "radiomics", "20 features, BiLSTM", "cheng", "glioma or meningioma", "97.7%", MOST_OF_CHENG, "bilstm",
        classes={"keep": ("glioma", "meningioma")},
    ),
    Trial("pfp-hog", "IChi2, 1-NN", "sartaj", "four classes", "94.67%", "3,264 Sartaj images; 2,794 are here"),
    Trial("pfp-hog", "IChi2, 1-NN", "cheng", "three types"),
    Trial("lesion-context", "LS-SVM", "cheng", "three types", has_paper=False),
]  # fmt: skip


def cells(trial, data):
    from core.base.settings import changed
    from core.datasets.opening import open_dataset
    from core.evaluation.cohort import gather
    from core.evaluation.protocols import Protocol
    from core.evaluation.running import evaluate_cohort
    from core.evaluation.scores import score_run
    from core.learning.catalogue import CLASSIFIERS
    from core.recipes.files import load_recipe

    recipe = load_recipe(trial.recipe)
    recipe = replace(
        recipe,
        classifier=CLASSIFIERS.from_text(trial.classifier) if trial.classifier else recipe.classifier,
        classes=changed(recipe.classes, **trial.classes),
    )
    cohort = gather(open_dataset([data / trial.data]), recipe.features, recipe.classes, use_cache=True)
    leaky = ""
    if trial.has_paper:
        protocol = Protocol("paper", repeats=SINGLE_SPLIT_REPEATS if recipe.paper.test_fraction else 1)
        leaky = f"{score_run(evaluate_cohort(cohort, recipe, protocol)).overall['accuracy'].value:.1%}"
    run = evaluate_cohort(cohort, recipe, Protocol())
    scores = score_run(run)
    grouped = scores.overall["accuracy"]
    return [
        f"`{trial.recipe}`: {trial.method}",
        trial.task,
        f"{trial.figure} ({trial.papers_data})" if trial.figure else "",
        leaky,
        f"**{grouped.value:.1%}** ({100 * grouped.low:.1f} to {100 * grouped.high:.1f})",
        f"{scores.baseline:.1%}",
        f"{DATA_NAMES[trial.data]}: {len(run.labels):,} images, {cohort.grouping.count:,} {run.unit}s",
    ]


def main(data, *words):
    from core.base.threads import keep_libraries_on_one_thread

    keep_libraries_on_one_thread()
    header = [
        "Recipe",
        "Task",
        "Paper's figure (its data)",
        "Ours, paper's protocol",
        "Ours, grouped (95% interval)",
        "Commonest class",
        "Our data",
    ]
    print("|", " | ".join(header), "|\n|" + "---|" * len(header))
    for trial in TRIALS:
        if not words or any(
            word.lower() in f"{trial.recipe} {trial.method} {trial.data}".lower() for word in words
        ):
            print("|", " | ".join(cell or "–" for cell in cells(trial, Path(data))), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 1 else sys.exit(__doc__)
