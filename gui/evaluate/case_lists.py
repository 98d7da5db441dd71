"""Lists of cases in which a click opens the case in Read."""

import numpy as np

from core.evaluation.run import Run
from gui.state import State
from gui.theme import THEME
from gui.widgets.case_list import CaseList


class OpeningList(CaseList):
    """With a `tile` size it is a sheet of pictures that large, and otherwise a list of small ones."""

    def __init__(self, state: State, tile: int = 0, empty: str = "") -> None:
        self._tile = tile
        super().__init__(state, tiles=tile > 0, empty=empty)
        self.setAccessibleName("Cases")
        self.chosen.connect(state.open_case)

    @property
    def side(self) -> int:
        return THEME.scaled(self._tile) if self._tile else super().side


class PredictionList(OpeningList):
    def set_predictions(self, run: Run, rows: np.ndarray) -> None:
        def detail(case: object, place: int) -> str:
            probabilities, truth = run.probabilities[rows[place]], run.labels[run.tested[rows[place]]]
            return f"{run.classes[truth]} → {run.classes[probabilities.argmax()]} {probabilities.max():.0%}"

        self.detail = detail
        self.set_items([run.dataset.cases[index] for index in run.tested[rows].tolist()])
