"""Tested cases as thumbnails, with what each was called."""

import numpy as np

from core.evaluation.run import Run
from gui.state import State
from gui.widgets.case_list import CaseList


class PredictionList(CaseList):
    """A click opens the case in Read."""

    def __init__(self, state: State, empty: str) -> None:
        super().__init__(state, empty=empty)
        self.setAccessibleName("Cases")
        self.chosen.connect(state.open_case)

    def set_predictions(self, run: Run, rows: np.ndarray, *, with_truth: bool = False) -> None:
        def detail(case: object, place: int) -> str:
            probabilities = run.probabilities[rows[place]]
            truth = f"{run.classes[run.labels[run.tested[rows[place]]]]}, " if with_truth else ""
            return f"{truth}called {run.classes[probabilities.argmax()]}, {probabilities.max():.0%} sure"

        self.detail = detail
        self.set_items([run.dataset.cases[index] for index in run.tested[rows].tolist()])
