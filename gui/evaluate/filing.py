"""Everything that Evaluate opens and saves. Each method asks where, then works in a job."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from core.datasets.dataset import Dataset, Reading
from core.datasets.opening import open_dataset
from core.datasets.protecting import protect_inputs
from core.evaluation.audit import Audit
from core.evaluation.audit_findings import Finding, findings
from core.evaluation.run import RUN_SUFFIX, load_run, save_run
from core.models.files import MODEL_SUFFIX, load_model, save_model
from core.recipes.files import load_recipe, save_recipe
from core.recipes.recipe import Recipe
from core.reports import export
from core.reports.plot import Plot, save_plot
from core.reports.result_tables import (
    write_comparison_table,
    write_predictions,
    write_scores,
    write_selection,
)
from gui.evaluate.experiment import Experiment, Results, Setup

if TYPE_CHECKING:
    from gui.window import MainWindow

_TABLES = "Tables (*.csv *.tsv *.txt *.xlsx)"
_KINDS = {
    ".toml": "Recipes",
    RUN_SUFFIX: "Runs",
    MODEL_SUFFIX: "Models",
    ".html": "Web pages",
    ".csv": "Tables",
    ".png": "Pictures",
    ".svg": "Drawings",
}


class Filing:
    def __init__(self, window: "MainWindow", experiment: Experiment) -> None:
        self._window, self._experiment, self._state = window, experiment, window.state

    def open_folder(self, merge: bool = False) -> None:
        self._open_data(
            self._window.files.choose_folder("Add a folder" if merge else "Open a data set"), merge
        )

    def open_table(self, merge: bool = False) -> None:
        self._open_data(
            self._window.files.choose_file("Add a table" if merge else "Open a table", _TABLES), merge
        )

    def outside_folder(self) -> None:
        self._open_outside(self._window.files.choose_folder("Choose the outside test set"))

    def outside_table(self) -> None:
        self._open_outside(self._window.files.choose_file("Choose the outside test set", _TABLES))

    def load_recipe(self) -> None:
        self._choose("Load a recipe", ".toml")

    def open_run(self) -> None:
        self._choose("Open a run", RUN_SUFFIX)

    def open_model(self) -> None:
        self._choose("Open a model", MODEL_SUFFIX)

    def open_file(self, path: Path) -> None:
        """A run, a model or a recipe, by its suffix."""
        start = partial(self._state.jobs.start, title="Opening", lane=self)
        self._state.opened_paths.append(path)
        if path.suffix.lower() == RUN_SUFFIX:
            start(partial(_reopened, path), self._take_run)
        elif path.suffix.lower() == MODEL_SUFFIX:
            start(partial(load_model, path), self._state.model.set)
        else:
            start(partial(load_recipe, path), self._experiment.choose_recipe)

    def save_recipe(self) -> None:
        recipe = self._experiment.recipe.value

        def named(path: Path) -> Recipe:
            return replace(recipe, name=path.stem)

        def adopt(path: Path) -> None:
            if self._experiment.recipe.value is recipe:
                self._experiment.choose_recipe(named(path))

        self._save("recipe", recipe.name, ".toml", lambda path: save_recipe(path, named(path)), then=adopt)

    def save_run(self) -> None:
        self._save_results("run", RUN_SUFFIX, lambda path, results: save_run(path, results.scored.run))

    def save_model(self) -> None:
        if model := self._state.model.value:
            self._save("model", model.recipe.name, MODEL_SUFFIX, lambda path: save_model(path, model))
        else:
            self._state.warn("There is no model yet. Each run gives one.")

    def save_report(self) -> None:
        audit = self._findings()
        self._save_results(
            "report", ".html", lambda path, shown: export.write_report(path, shown.scored, shown.paper, audit)
        )

    def save_predictions(self) -> None:
        self._save_results(
            "predictions", ".csv", lambda path, shown: write_predictions(path, shown.scored.run)
        )

    def save_scores(self) -> None:
        self._save_results(
            "scores", ".csv", lambda path, shown: write_scores(path, shown.scored, shown.paper)
        )

    def save_selection(self) -> None:
        self._save_results("selection", ".csv", lambda path, shown: write_selection(path, shown.scored.run))

    def export_all(self) -> None:
        results, audit = self._results(), self._findings()
        if results and (parent := self._window.files.choose_folder("Choose where the new folder goes")):
            run, paper = results.scored.run, results.paper.run if results.paper else None
            stem = _stem(run.recipe.name)
            folders = (parent / (f"{stem}-{number}" if number > 1 else stem) for number in count(1))
            folder = next(each for each in folders if not each.exists())
            self._write(folder, "results", partial(export.export_run, folder, run, paper=paper, audit=audit))

    def save_comparison(self, suffix: str) -> None:
        if compared := self._experiment.compared.value:
            write = export.write_comparison_report if suffix == ".html" else write_comparison_table
            self._save("comparison", "comparison", suffix, lambda path: write(path, compared.comparison))

    def save_plot(self, plot: Plot | None, suffix: str) -> None:
        if plot:
            self._save("plot", plot.name, suffix, lambda path: save_plot(path, plot))

    def _open_data(self, path: Path | None, merge: bool) -> None:
        dataset = self._state.dataset.value
        if path and merge and dataset:
            self._state.open_dataset([*dataset.sources, path], dataset.reading)
        elif path:
            self._state.open_dataset([path])

    def _open_outside(self, path: Path | None) -> None:
        if path:
            dataset = self._state.dataset.value
            self._state.opened_paths.append(path)
            work = partial(open_dataset, [path], dataset.reading if dataset else Reading())
            self._state.jobs.start(
                work, self._experiment.outside.set, title="Opening the test set", lane="outside"
            )

    def _choose(self, title: str, suffix: str) -> None:
        if path := self._window.files.choose_file(title, f"{_KINDS[suffix]} (*{suffix})"):
            self.open_file(path)

    def _take_run(self, results: Results) -> None:
        self._state.opened_paths += results.setup.dataset.sources
        self._experiment.restore(results.setup)
        self._experiment.show(results)

    def _results(self) -> Results | None:
        if self._experiment.results.value is None:
            self._state.warn("There are no results yet. Run a recipe first.")
        return self._experiment.results.value

    def _findings(self) -> Sequence[Finding]:
        """The audit's, if it is of the data that the shown results come from."""
        audit, results = self._experiment.audit.value, self._experiment.results.value
        fits = results and results.setup.dataset is self._state.dataset.value and not results.setup.outside
        return findings(audit) if fits and isinstance(audit, Audit) else ()

    def _save_results(self, noun: str, suffix: str, write: Callable[[Path, Results], None]) -> None:
        if results := self._results():
            name = f"{results.scored.run.recipe.name} {noun}"
            self._save(noun, name, suffix, lambda path: write(path, results))

    def _save(
        self,
        noun: str,
        name: str,
        suffix: str,
        write: Callable[[Path], None],
        then: Callable[[Path], object] | None = None,
    ) -> None:
        path = self._window.files.choose_output(
            f"Save the {noun}", _stem(name) + suffix, f"{_KINDS[suffix]} (*{suffix})"
        )
        if path is None:
            return
        inputs = self._datasets()

        def work() -> None:
            for dataset in inputs if path.exists() else ():
                protect_inputs([path], dataset)
            write(path)

        self._write(path, noun, work, then)

    def _write(
        self, path: Path, noun: str, work: Callable[[], None], then: Callable[[Path], object] | None = None
    ) -> None:
        def done(_: None) -> None:
            self._state.say(f"Saved the {noun}: {path}")
            if then:
                then(path)

        self._state.jobs.start(work, done, title=f"Saving the {noun}", must_finish=True)

    def _datasets(self) -> list[Dataset]:
        experiment = self._experiment
        earlier = (each.scored.run.dataset for each in experiment.history)
        return list(filter(None, [self._state.dataset.value, experiment.outside.value, *earlier]))


def _reopened(path: Path) -> Results:
    run = load_run(path)
    return Results.of(Setup(run.dataset, None, run.recipe, run.protocol), run)


def _stem(name: str) -> str:
    return re.sub(r"\W+", "-", name).strip("-")[:80] or "results"
