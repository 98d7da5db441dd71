"""The images at hand: an opened study's series, and the data set's cases that the user has drawn on."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject

from core.datasets.dataset import Case
from core.views.workspace import SAMPLE, SUFFIX
from gui.observable import Value
from gui.read.loader import Loaded, Loader, Preview
from gui.series import Series
from gui.state import State
from gui.study import Study

Then = Callable[[], object] | None

BURNED_IN = "This image declares burned-in text, which may name the patient. It cannot be hidden."


class Library(QObject):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.listed: Value[tuple[Series, ...]] = Value(())
        self.main = Loader(state.study, state.jobs)
        self.compared = Loader(Study(), state.jobs)
        self._state = state
        self._cases: list[Series] = []
        state.hide_identity.changed.connect(self._warn_of_text)

    @property
    def studies(self) -> tuple[Study, Study]:
        return self.main.study, self.compared.study

    def everything(self) -> list[Series]:
        return [*self.listed.value, *self._cases]

    def inputs(self) -> list[Path]:
        """The files that no export may replace."""
        files = [file for study in self.studies if study.scan for file in study.scan.files]
        for series in self.everything():
            files += [series.case.image, *series.outlines, *(series.source.files if series.source else ())]
            files += [series.case.mask] if series.case.mask else []
        return files + [path for path in self._state.opened_paths if path.suffix.lower() != SUFFIX]

    def title(self, series: Series) -> str:
        """Its name as it may be shown now."""
        if series.case == SAMPLE:
            return series.name
        listed = self.listed.value
        return self._state.name_for(
            series.name, f"Series {listed.index(series) + 1}" if series in listed else "Case"
        )

    def open_sample(self, then: Then = None) -> None:
        sample = [Series(SAMPLE)]
        self.replace(lambda _: (sample, sample, []), then)

    def open_paths(self, paths: Sequence[Path], then: Then = None) -> None:
        def find(preview: Preview) -> tuple[list[Series], list[Series], list[str]]:
            from gui.read.finding import find_series, glance, likeliest_first

            if first := glance(paths):
                preview(first)
            listed, problems = find_series(paths)
            return listed, likeliest_first(listed), problems

        self.replace(find, then)

    def replace(
        self, find: Callable[[Preview], tuple[list[Series], list[Series], list[str]]], then: Then = None
    ) -> None:
        """`find` runs in a job, and gives the new list, those to try showing, and the files left out."""
        listed: list[Series] = []
        problems: list[str] = []

        def choose(preview: Preview) -> list[Series]:
            listed[:], choices, problems[:] = find(preview)
            return choices

        def accept(loaded: Loaded) -> None:
            self.compared.close()
            self._cases = []
            self.listed.set(tuple(listed))
            self._accept(self.main, loaded, problems)

        self.main.load(choose, accept, then)

    def add_paths(self, paths: Sequence[Path], loader: Loader, then: Then = None) -> None:
        """Keep what is listed, and show the likeliest of the new images."""
        known = {series.key: series for series in self.listed.value}
        new: list[Series] = []
        problems: list[str] = []

        def choose(_: Preview) -> list[Series]:
            from gui.read.finding import find_series, likeliest_first

            found, problems[:] = find_series(paths)
            new[:] = [series for series in found if series.key not in known]
            return likeliest_first(new) or [known[found[0].key]]

        def accept(loaded: Loaded) -> None:
            self.listed.set((*self.listed.value, *new))
            self._accept(loader, loaded, problems)

        loader.load(choose, accept, then)

    def show(self, series: Series, loader: Loader, then: Then = None) -> None:
        if loader.study.series is series and not loader.busy:
            if then:
                then()
        else:
            self._state.calm()
            loader.load(lambda _: [series], lambda loaded: self._accept(loader, loaded, []), then)

    def series_of(self, case: Case) -> Series:
        """The same one as before, where the user has drawn on that case or is looking at it."""
        known = next((series for series in self._cases if series.case == case), None)
        if known is None:
            return Series(case)
        known.case = case
        return known

    def _accept(self, loader: Loader, loaded: Loaded, problems: Sequence[str]) -> None:
        series, scan = loaded.series, loaded.scan
        other = self.compared if loader is self.main else self.main
        if other.study.series is series:
            other.close()
        self._cases = [
            each
            for each in self._cases
            if each is not series and (each is other.study.series or (each.work and each.work.revision))
        ]
        if series not in self.listed.value:
            self._cases.append(series)
        if loader is self.main:
            listed = self.listed.value if series in self.listed.value else ()
            self._state.series.set(tuple(each for each in listed if _same_study(each, series)))
        left_out = list(dict.fromkeys([*problems, *loaded.refusals, *scan.problems]))
        notes = list(scan.notes)
        if scan.header.burned_in_text and self._state.hide_identity.value:
            notes.append(BURNED_IN)
        if len(left_out) > 1:
            self._state.warn(
                "\n".join([f"{len(left_out)} files cannot be used.", left_out[0], *notes]), left_out
            )
        elif left_out or notes:
            self._state.warn("\n".join([*left_out, *notes]))

    def _warn_of_text(self) -> None:
        if self._state.hide_identity.value and any(
            study.scan and study.scan.header.burned_in_text for study in self.studies
        ):
            self._state.warn(BURNED_IN)


def _same_study(one: Series, other: Series) -> bool:
    """A folder may hold several patients or dates. Outside DICOM, only volumes side by side belong together."""
    from core.io.formats import Format

    if one is other or not (one.source and other.source):
        return one is other
    first, second = one.source, other.source
    if first.format is second.format is Format.DICOM:
        return (first.header.patient, first.header.date) == (second.header.patient, second.header.date)
    return first.path.parent == second.path.parent and first.shape == second.shape and min(first.shape) > 1
