"""Three splits of the same data, and the learned image behind each answer."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QProgressBar

from core.datasets.dataset import Dataset
from core.datasets.loading import load_sample
from core.evaluation.teaching import Giveaway, TracedRun, three_splits
from core.views.catalogue import Picture, Shading
from gui.learn.panes import PointPane
from gui.learn.stage import DataStage
from gui.state import State
from gui.widgets.basics import button, column, label, panel, row

_SPLITS = ("Resampled, as in the LBP paper", "Split by slice")
_GROUPED = {"patient": "Split by patient", "group": "Copies kept together; patients unknown"}
_KIN = {"patient": "the same patient", "group": "the same patient or a near copy"}
_STRANGER = {"patient": "another patient", "group": "another image"}


class SplitCard:
    def __init__(self, choose: Callable[[], object]) -> None:
        self.button, self.score = button("", choose), label(role="figure")
        self.button.setCheckable(True)
        self.button.setMinimumWidth(1)
        self.verdict, self.sources = label(role="warning"), label(role="small", wrap=True)
        self.bar = QProgressBar()
        words = column(
            self.button,
            row(self.score, self.verdict, None),
            self.bar,
            self.sources,
            None,
            margin=8,
            spacing=4,
        )
        self.widget = panel(words, "card")

    def show(self, title: str, traced: TracedRun, chosen: bool) -> None:
        self.button.setText(title)
        self.button.setChecked(chosen)
        self.score.setText(f"{traced.accuracy:.0%}")
        self.bar.setValue(round(100 * traced.accuracy))
        self.verdict.setText("leaks included" if traced.run.protocol.kind == "paper" else "")
        shares = np.bincount(traced.giveaways, minlength=len(Giveaway)) / len(traced.nearest)
        parts = [
            f"{share:.0%} {words}" for share, words in zip(shares, _sources(traced), strict=True) if share
        ]
        self.sources.setText(f"Answers from: {', '.join(parts)}")


class LeakLesson(DataStage):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.split = 0
        self._shown: TracedRun | None = None
        self.random_labels = QCheckBox("Diagnoses dealt at random")
        self.random_labels.toggled.connect(self.refresh)
        self.add_control("", self.random_labels)
        self.answer = self.add_slider("Answer", 0, 0, self.redraw)
        self.cards = [SplitCard(partial(self._choose, place)) for place in range(3)]
        self.tested_pane, self.learned_pane = PointPane("Tested"), PointPane("Learned")
        self.reading = label(role="strong", wrap=True)
        cards = row()
        for card in self.cards:
            cards.addWidget(card.widget, 1)
        content = column(cards, row(self.tested_pane, self.learned_pane), self.reading)
        content.setStretch(1, 1)
        self.set_content(content)
        for pane in (self.tested_pane, self.learned_pane):
            pane.scrolled.connect(lambda steps: self.answer.setValue(self.answer.value() - steps))

    def computation(self) -> Callable[[Dataset], list[TracedRun]]:
        return partial(three_splits, random_labels=self.random_labels.isChecked())

    def present(self) -> None:
        traced: TracedRun = self.result[self.split]
        run, titles = traced.run, (*_SPLITS, _GROUPED[traced.run.unit])
        for card, title, each in zip(self.cards, titles, self.result, strict=True):
            card.show(title, each, each is traced)
        with QSignalBlocker(self.answer):
            self.answer.setMaximum(len(run.tested) - 1)
            if traced is not self._shown:
                # The first answer of the kind that leaks most.
                self.answer.setValue(int(traced.giveaways.argmin()))
        self._shown = traced
        answer = self.answer.value()
        rows = run.tested[answer], traced.nearest[answer]
        captions = [
            f"{role}: {run.unit} {run.groups[row] + 1}, {run.classes[run.labels[row]]}"
            for role, row in zip(("Tested", "Most similar learned"), rows, strict=True)
        ]
        verdict = "right" if run.predicted[answer] == run.truth[answer] else "wrong"
        source = _sources(traced)[traced.giveaways[answer]]
        reading = f"Answer {answer + 1} of {len(run.tested):,} is {verdict}, and came from {source}."

        def load() -> list[Picture]:
            samples = (
                load_sample(run.dataset.cases[row], run.dataset.reading, volumes_allowed=False)
                for row in rows
            )
            return [Picture(sample.image, Shading.WINDOWED) for sample in samples]

        def show(pictures: list[Picture]) -> None:
            self.reading.setText(reading)
            for pane, caption, picture in zip(
                (self.tested_pane, self.learned_pane), captions, pictures, strict=True
            ):
                pane.caption = caption
                pane.show_picture(picture)

        self.state.jobs.start(load, show, lane=self.tested_pane)

    def _choose(self, split: int) -> None:
        self.split = split
        self.redraw()


def _sources(traced: TracedRun) -> tuple[str, str, str]:
    return "the very same image", _KIN[traced.run.unit], _STRANGER[traced.run.unit]
