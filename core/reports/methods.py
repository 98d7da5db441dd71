"""What was done, in words, written from a run's own settings."""

from importlib.metadata import version

import numpy as np

from core.base.catalogue import Declaration
from core.base.settings import options_of
from core.base.words import counted, listed
from core.evaluation.comparison import Comparison
from core.evaluation.run import Run
from core.evaluation.scores import BOOTSTRAP_SAMPLES
from core.recipes.recipe import Recipe

_VOLUMES = {
    "auto": "",
    "middle": "Each volume gave its middle slice.",
    "largest": "Each volume gave the slice of its largest lesion.",
    "every": "Each volume gave every slice with a lesion.",
    "3d": "Lesions were measured in 3D.",
}
_DEALT = ("grouped", "hold-out")


def settings_text(step: Declaration, *, in_full: bool = False) -> str:
    """Those that differ from their defaults, or all of them."""
    return ", ".join(
        f"{_in_sentence(option.title)} = {_value_text(getattr(step, option.key))}"
        for option in options_of(type(step))
        if in_full or getattr(step, option.key) != option.default
    )


def step_text(step: Declaration, *, in_full: bool = False) -> str:
    settings = settings_text(step, in_full=in_full)
    return f"{step.title} [{settings}]" if settings else step.title


def recipe_text(recipe: Recipe) -> str:
    features = [*map(step_text, recipe.features), *recipe.table_columns]
    steps = [" + ".join(features), *map(step_text, recipe.selectors), step_text(recipe.classifier)]
    choices = ["two stages"] * recipe.classes.two_stage + ["classes weighed equally"] * recipe.classes.balance
    return "; ".join([" → ".join(steps), *choices])


def data_text(run: Run) -> str:
    sizes = counted(len(run.labels), "image"), counted(len(np.unique(run.groups)), run.unit)
    left_out = f", {len(run.dataset.problems):,} left out" if run.dataset.problems else ""
    return f"{run.dataset.name}: {', '.join(sizes)}{left_out}"


def source_lines(run: Run) -> tuple[str, ...]:
    return data_text(run), recipe_text(run.recipe), f"{run.heading}; seed {run.protocol.seed}"


def run_methods(run: Run) -> str:
    return _paragraph(_data(run), _features(run), _learning(run), _protocol(run), _scoring(run))


def comparison_methods(comparison: Comparison) -> str:
    run = comparison.best.run
    rows = [
        f"{name} ({' + '.join(step_text(each, in_full=True) for each in row[0].run.recipe.features)}"
        + "".join(f", then {step_text(each, in_full=True)}" for each in row[0].run.recipe.selectors)
        + ")"
        for name, row in zip(comparison.rows, comparison.cells, strict=True)
    ]
    classifiers = dict.fromkeys(cell.run.recipe.classifier for row in comparison.cells for cell in row)
    grid = [
        f"The rows were {listed(rows)}.",
        f"The classifiers were {listed(step_text(each, in_full=True) for each in classifiers)}.",
        *_class_choices(run),
    ]
    test = [
        "Every cell used the same splits. Each was tested against the most accurate by a two-sided paired test "
        f"on each {run.unit}'s net difference in correct answers, with Holm's correction."
    ]
    return _paragraph(_data(run), grid, _protocol(run), test, _scoring(run))


def _data(run: Run) -> list[str]:
    sizes = np.bincount(run.labels, minlength=len(run.classes))
    groups = len(np.unique(run.groups))
    whose = f"of {counted(groups, 'patient')}" if run.unit == "patient" else f"in {counted(groups, 'group')}"
    choice, reading = run.recipe.classes, run.dataset.reading
    return [
        f"The data set {run.dataset.name} gave {counted(len(run.labels), 'image')} {whose}: "
        f"{listed(f'{size:,} {name}' for name, size in zip(run.classes, sizes, strict=True))}.",
        "The images are synthetic, so the scores say nothing about real scans." * run.dataset.synthetic,
        "Not every patient is known: a group is a known patient, or an image with its exact and near copies, "
        "so one patient's other slices may lie on both sides of a split." * (run.unit != "patient"),
        f"{counted(len(run.dataset.problems), 'further file')} could not be used."
        * bool(run.dataset.problems),
        f"Classes were renamed ({', '.join(choice.rename)})." * bool(choice.rename),
        f"Only {listed(choice.keep)} took part." * bool(choice.keep),
        "All tumours were merged into one class." * choice.tumour_or_none,
        _VOLUMES[reading.volumes],
        f"The lesion was mask label {_value_text(reading.mask_labels)}." * bool(reading.mask_labels),
    ]


def _features(run: Run) -> list[str]:
    recipe = run.recipe
    sources = [step_text(each, in_full=True) for each in recipe.features]
    sources += [f"the table's column {name}" for name in recipe.table_columns]
    sentences = [f"Each image was described by {counted(len(run.columns), 'feature')}: {listed(sources)}."]
    if recipe.selectors:
        counts = [len(fit.selected) for fit in run.fits]
        kept = f"{min(counts):,}" + (f" to {max(counts):,}" if max(counts) > min(counts) else "")
        steps = ", then ".join(step_text(each, in_full=True) for each in recipe.selectors)
        sentences.append(f"Selection by {steps} kept {kept} of them.")
    return sentences


def _learning(run: Run) -> list[str]:
    tuned = dict.fromkeys(key.replace("_", " ") for key in run.fits[0].chosen)
    return [
        f"The classifier was {step_text(run.recipe.classifier, in_full=True)}.",
        f"In each split, a search set its {listed(tuned)}." * bool(tuned),
        *_class_choices(run),
    ]


def _class_choices(run: Run) -> list[str]:
    choice = run.recipe.classes
    two_stages = choice.two_stage and len(run.classes) > 2
    return [
        "A first stage decided tumour or none, and a second the kind." * two_stages,
        "Classes were weighed equally, whatever their size." * choice.balance,
    ]


def _protocol(run: Run) -> list[str]:
    nested = (
        f"No {run.unit} was on both sides of a split. Scaling, selection and tuning were fitted on each "
        "split's training part alone, with grouped inner folds where they need any."
    )
    protocol = run.protocol
    if protocol.kind == "paper":
        return [f"{run.heading}.", *run.notes]
    design = {
        "grouped": f"stratified {protocol.folds}-fold cross-validation",
        "hold-out": f"a hold-out of {protocol.test_fraction:.0%}",
        "leave-one-out": f"leaving out each {run.unit} in turn",
        "table": f"the table's {len(run.fits)} folds",
        "given": "a given test set",
    }[protocol.kind]
    repeats = f", repeated {protocol.repeats} times" * (protocol.repeats > 1 and protocol.kind in _DEALT)
    return [f"Performance was estimated by {design}{repeats}.", nested, *run.notes]


def _scoring(run: Run) -> list[str]:
    return [
        f"Scores pool all {counted(len(run.tested), 'test prediction')}. Their 95% intervals are percentiles of "
        f"{BOOTSTRAP_SAMPLES:,} bootstrap samples of whole {run.unit}s.",
        f"Scores by {run.unit} average the probabilities of each {run.unit}'s images.",
        f"The software was Cortexture {version('cortexture')}, with seed {run.protocol.seed}.",
    ]


def _paragraph(*parts: list[str]) -> str:
    return " ".join(sentence for part in parts for sentence in part if sentence)


def _in_sentence(title: str) -> str:
    """Abbreviations keep their capitals."""
    return title if title[:2].isupper() else title[0].lower() + title[1:]


def _value_text(value: object) -> str:
    if isinstance(value, tuple):
        return "+".join(map(_value_text, value)) or "none"
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str(value)
