"""The open data set's cases that look most like the open lesion."""

from PySide6.QtWidgets import QWidget

from core.opinion.opinion import Opinion
from core.opinion.similar import Library, Match
from gui.opinion.consultation import Consultation
from gui.widgets.basics import button, column, label
from gui.widgets.case_list import CaseList

_LANE = "similar"


class SimilarSection(QWidget):
    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._consultation, self._state = consultation, consultation.state
        self._library: Library | None = None
        self._shown_for: Opinion | None = None
        self.status = label(role="small", wrap=True)
        self.search = button("Find similar cases", self.find_cases)
        self.cases = CaseList(self._state)
        self.cases.setAccessibleName("Similar cases")
        self.cases.chosen.connect(self._state.open_case)
        self.setLayout(
            column(label("Similar cases", "strong"), self.status, self.search, self.cases, spacing=5)
        )
        consultation.changed.connect(self._follow)
        self._state.dataset.follow(self._forget)

    def find_cases(self) -> None:
        opinion, dataset, known = self._consultation.opinion, self._state.dataset.value, self._library
        if opinion is None or dataset is None or self._obstacle():
            self._state.say(self._obstacle())
            return
        case = self._consultation.study.case
        patient = (case.patient if case else "") or opinion.scan.header.patient

        def work() -> tuple[Library, list[Match]]:
            sample = opinion.sample()
            outlined = sample.region is not None
            library = known if known and known.outlined == outlined else Library(dataset, outlined=outlined)
            return library, library.nearest(sample, patient)

        self._shown_for = opinion
        self._state.jobs.start(work, self._list, lane=_LANE, title="Finding similar cases", failed=self._say)

    def _obstacle(self) -> str:
        dataset = self._state.dataset.value
        if dataset is None or (dataset.synthetic and not self._consultation.study.synthetic):
            return "Open a labelled data set to see its most similar cases."
        return "" if self._consultation.opinion else "Ask for an opinion first."

    def _list(self, result: tuple[Library, list[Match]]) -> None:
        self._library, matches = result
        self._say(
            f"Nearest first, one for each patient, by {'the lesion' if self._library.by_lesion else 'the whole slice'}."
        )
        self.cases.set_items([match.case for match in matches])
        self.cases.setFixedHeight(len(matches) * self.cases.sizeHintForRow(0) + 2 * self.cases.frameWidth())
        self.cases.show()
        self.search.hide()

    def _say(self, text: str) -> None:
        self.status.setText(self._state.discreet(text))

    def _forget(self) -> None:
        self._library = self._shown_for = None
        self._follow()

    def _follow(self) -> None:
        opinion = self._consultation.opinion
        self.setVisible(opinion is not None)
        if opinion is not None and opinion is self._shown_for:
            return
        self._state.jobs.cancel_lane(_LANE)
        self.cases.hide()
        self._say(self._obstacle() or "From the open data set, with their labels.")
        self.search.setVisible(not self._obstacle())
        # Once the data set is measured, a search is quick enough to need no asking.
        if self._library and not self._obstacle():
            self.find_cases()
