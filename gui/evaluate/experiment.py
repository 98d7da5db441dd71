"""What Evaluate is set to do, and what has come of it. No widgets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from core.base.progress import report
from core.base.settings import changed
from core.datasets.dataset import Dataset
from core.datasets.opening import open_dataset
from core.evaluation.audit import Audit, audit_dataset
from core.evaluation.cohort import with_outside_test
from core.evaluation.comparison import Comparison, compare
from core.evaluation.protocols import Protocol
from core.evaluation.run import Run
from core.evaluation.running import evaluate
from core.learning.catalogue import Classifier
from core.models.model import Model
from core.models.training import model_of
from core.recipes.classes import Classes
from core.recipes.files import load_recipe, recipe_names
from core.recipes.recipe import Recipe
from core.reports.scored import ScoredRun
from gui.observable import Value
from gui.state import State

BUILT_IN = {name: load_recipe(name) for name in recipe_names()}
FIRST_RECIPE = "nlbp"
KEPT_RUNS = 12
KEPT_BYTES = 2**29
_OPENING, _WORKING, _COMPARING, _AUDITING = "dataset", "evaluation", "comparison", "audit"


@dataclass(frozen=True, eq=False)
class Setup:
    """Everything that decides a result."""

    dataset: Dataset
    outside: Dataset | None
    recipe: Recipe
    protocol: Protocol

    def same_as(self, other: "Setup | None") -> bool:
        return (
            other is not None
            and self.dataset is other.dataset
            and self.outside is other.outside
            and (self.recipe, self.protocol) == (other.recipe, other.protocol)
        )

    def cases(self) -> Dataset:
        """With the outside test set, read as the data set is. For a job."""
        outside, reading = self.outside, self.dataset.reading
        if outside is None:
            return self.dataset
        if outside.reading != reading:
            outside = open_dataset(outside.sources, reading)
        return with_outside_test(self.dataset, outside)


@dataclass(frozen=True, eq=False)
class Results:
    setup: Setup
    scored: ScoredRun
    model: Model
    paper: ScoredRun | None = None
    """The same recipe under its paper's protocol."""

    @classmethod
    def of(cls, setup: Setup, run: Run) -> "Results":
        report("Scoring")
        return cls(setup, ScoredRun.of(run), model_of(run))


@dataclass(frozen=True, eq=False)
class Compared:
    setup: Setup
    comparison: Comparison


class Experiment(QObject):
    edited = Signal()
    """The data, the recipe or the protocol changed."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.origin = BUILT_IN[FIRST_RECIPE]
        """The recipe as it was chosen or loaded."""
        self.recipe = Value(self.origin)
        self.protocol = Value(Protocol())
        self.outside: Value[Dataset | None] = Value(None)
        self.audit: Value[Audit | str | None] = Value(None)
        """None while it runs; text says why there is none."""
        self.results: Value[Results | None] = Value(None)
        self.history: list[Results] = []
        self.compared: Value[Compared | None] = Value(None)
        self.busy = Value(False)
        self.comparing = Value(False)
        self._waiting: Callable[[], object] | None = None
        for value in state.dataset, self.recipe, self.protocol, self.outside:
            value.changed.connect(self.edited)
        state.dataset.changed.connect(self._take_dataset)
        # Posted, so that the audit does not slow the building of the workspace.
        state.jobs.post(self.start_audit)
        state.jobs.changed.connect(self._note_jobs)

    def setup(self) -> Setup | None:
        dataset, protocol = self.state.dataset.value, self.protocol.value
        outside = self.outside.value if protocol.kind == "given" else None
        return Setup(dataset, outside, self.recipe.value, protocol) if dataset else None

    def choose_recipe(self, recipe: Recipe) -> None:
        """The classes belong to the question, so they stay unless the recipe has a choice of its own."""
        classes = self.recipe.value.classes if recipe.classes == Classes() else recipe.classes
        self.origin = recipe
        self.recipe.set(replace(recipe, classes=classes))

    def edit_recipe(self, **parts: Any) -> None:
        """Once its method differs, it no longer goes by the name and description that it came with."""
        recipe, origin = replace(self.recipe.value, **parts), self.origin
        if _method(recipe) == _method(origin):
            self.recipe.set(
                replace(recipe, name=origin.name, title=origin.title, description=origin.description)
            )
        else:
            name = f"{origin.name.removesuffix(' (edited)')} (edited)"
            self.recipe.set(replace(recipe, name=name, title="", description=""))

    def restore(self, setup: Setup) -> None:
        self.state.jobs.cancel_lane(_OPENING)
        self.origin = setup.recipe
        self.recipe.set(setup.recipe)
        self.protocol.set(setup.protocol)
        self.state.dataset.set(setup.dataset)
        self.outside.set(setup.outside)

    def run(self, beside_paper: bool = False) -> None:
        """Waits for a data set that is still opening. With none, it takes the synthetic cohort."""
        jobs, setup = self.state.jobs, self.setup()
        if setup is None or jobs.busy(_OPENING):
            if not jobs.busy(_OPENING):
                self.state.open_cohort()
            self._waiting = partial(self.run, beside_paper)
            self._note_jobs()
        elif beside_paper:
            self.run_beside_paper(setup)
        else:
            self._start(partial(_evaluated, setup))

    def run_beside_paper(self, setup: Setup) -> None:
        if setup.protocol.kind == "paper":
            setup = replace(setup, protocol=changed(setup.protocol, kind="grouped"))
        known = next((each for each in self.history if each.setup.same_as(setup)), None)
        self._start(partial(_beside_paper, setup, known))

    def compare(self, recipes: Sequence[Recipe], classifiers: Sequence[Classifier]) -> None:
        if setup := self.setup():
            self.state.jobs.start(
                lambda: Compared(setup, compare(setup.cases(), recipes, classifiers, setup.protocol)),
                self.compared.set,
                title="Comparing",
                lane=_COMPARING,
            )

    def show_run(self, setup: Setup, run: Run) -> None:
        """One that is finished already, such as a cell of the comparison."""
        self.state.jobs.start(partial(Results.of, setup, run), self.show, title="Opening the run", lane=self)

    def show(self, results: Results) -> None:
        if results not in self.history:
            others = [each for each in self.history if not each.setup.same_as(results.setup)]
            self.history = [results, *others][:KEPT_RUNS]
            while sum(each.scored.run.values.nbytes for each in self.history[1:]) > KEPT_BYTES:
                self.history.pop()
        self.state.run.set(results.scored.run)
        self.state.model.set(results.model)
        # Every showing counts, so that a repeated run brings its tab forward again.
        self.results.value = results
        self.results.changed.emit()

    def cancel(self) -> None:
        self._waiting = None
        self.state.jobs.cancel_lane(_WORKING)
        self._note_jobs()

    def cancel_comparison(self) -> None:
        self.state.jobs.cancel_lane(_COMPARING)

    def start_audit(self) -> None:
        self.state.jobs.cancel_lane(_AUDITING)
        self.audit.set(None)
        if dataset := self.state.dataset.value:
            self.state.jobs.start(
                partial(audit_dataset, dataset),
                self.audit.set,
                failed=self.audit.set,
                finished=lambda: self.audit.set(self.audit.value or "The audit was stopped."),
                title="Auditing",
                lane=_AUDITING,
            )

    def _start(self, work: Callable[[], Results]) -> None:
        self.state.calm()
        self.state.jobs.start(work, self.show, title="Evaluating", lane=_WORKING)

    def _take_dataset(self) -> None:
        waiting, self._waiting = self._waiting, None
        self.start_audit()
        if waiting:
            # Posted, since the job that opened the data set is not over until this returns.
            self.state.jobs.post(waiting)

    def _note_jobs(self) -> None:
        jobs = self.state.jobs
        if not jobs.busy(_OPENING):
            self._waiting = None
        self.busy.set(self._waiting is not None or jobs.busy(_WORKING))
        self.comparing.set(jobs.busy(_COMPARING))


def _method(recipe: Recipe) -> tuple[object, ...]:
    return recipe.features, recipe.table_columns, recipe.selectors, recipe.classifier, recipe.paper


def _evaluated(setup: Setup) -> Results:
    return Results.of(setup, evaluate(setup.cases(), setup.recipe, setup.protocol))


def _beside_paper(setup: Setup, known: Results | None) -> Results:
    held = known or _evaluated(setup)
    paper = evaluate(setup.cases(), setup.recipe, changed(setup.protocol, kind="paper"))
    return replace(held, paper=ScoredRun.of(paper))
