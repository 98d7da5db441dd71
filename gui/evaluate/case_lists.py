"""Lists of cases in which a click opens the case in Read."""

import numpy as np

from core.evaluation.run import Run
from gui.state import State
from gui.widgets.case_list import CaseList


class OpeningList(CaseList):
    def __init__(self, state: State, tile: int = 0, empty: str = "") -> None:
        super().__init__(state, tile=tile, empty=empty)
        self.setAccessibleName("Cases")
        self.chosen.connect(state.open_case)


class PredictionList(OpeningList):
    def set_predictions(self, run: Run, rows: np.ndarray) -> None:
        def detail(case: object, place: int) -> str:
            probabilities, truth = run.probabilities[rows[place]], run.labels[run.tested[rows[place]]]
            called = f"{run.classes[truth]} → {run.classes[probabilities.argmax()]}"
            return (" " if self.tiles else "\n").join([called, f"{probabilities.max():.0%}"])

        self.detail = detail
        self.set_items([run.dataset.cases[index] for index in run.tested[rows].tolist()])
