"""The pages that show one run's plots."""

from collections.abc import Callable

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QCompleter, QLineEdit, QPushButton, QWidget

from core.evaluation.run import Run
from core.evaluation.scores import Level
from core.reports.feature_plots import FEATURE_PLOT_NAMES, feature_plots
from core.reports.plot import PLOT_FORMATS, Plot
from core.reports.score_plots import score_plots
from gui.evaluate.experiment import Results
from gui.evaluate.filing import Filing
from gui.state import State
from gui.widgets.basics import MARGIN, ElidedLabel, column, label, named, row
from gui.widgets.choices import Choice, menu_button
from gui.widgets.plot_view import PlotView


def save_button(filing: Filing, plot: Callable[[], Plot | None]) -> QPushButton:
    return menu_button(
        "Save plot",
        {
            f"As {kind.upper()}…": lambda kind=kind: filing.save_plot(plot(), f".{kind}")
            for kind in PLOT_FORMATS
        },
    )


class PlotCard(QWidget):
    """A plot, under its title or the controls given, and over the line that says how to read it."""

    def __init__(self, state: State, filing: Filing, *controls: QWidget) -> None:
        super().__init__()
        self.view = PlotView(state.jobs)
        self.title, self.reading = ElidedLabel(role="strong"), label(role="small", wrap=True)
        self.reading.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.save = save_button(filing, lambda: self.view.plot)
        top = row()
        for control in controls or (self.title,):
            top.addWidget(control, 1)
        top.addWidget(self.save)
        layout = column(top, self.view, self.reading)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def set_plot(self, plot: Plot) -> None:
        self.title.setText(plot.title)
        self.reading.setText(plot.reading)
        self.view.set_plot(plot)


class CurvesPage(QWidget):
    def __init__(self, state: State, filing: Filing) -> None:
        super().__init__()
        self.cards = PlotCard(state, filing), PlotCard(state, filing)
        layout = row(margin=MARGIN, spacing=16)
        for card in self.cards:
            layout.addWidget(card, 1)
        self.setLayout(layout)

    def present(self, results: Results, level: Level) -> None:
        _, *curves = score_plots(results.scored, level)
        for card, plot in zip(self.cards, curves, strict=True):
            card.set_plot(plot)


class FeaturesPage(QWidget):
    def __init__(self, state: State, filing: Filing) -> None:
        super().__init__()
        self._run: Run
        self.plots = Choice("Plot")
        self.feature = named(QLineEdit(placeholderText="Type a feature's name"), "Feature")
        self.feature.setClearButtonEnabled(True)
        self._names = QStringListModel(self)
        completer = QCompleter(self._names, self)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.feature.setCompleter(completer)
        self.card = PlotCard(state, filing, self.plots, self.feature)
        self._drawn: tuple[str, int | None] | None = None
        self.setLayout(column(self.card, margin=MARGIN))
        self.plots.picked.connect(self._draw)
        self.feature.textChanged.connect(self._draw)

    def present(self, results: Results, level: Level) -> None:
        self._run, self._drawn = results.scored.run, None
        self._names.setStringList(list(self._run.columns))
        self.plots.offer({plot.name: plot.title for plot in feature_plots(self._run)})
        self._draw()

    def _draw(self) -> None:
        name, columns, typed = self.plots.value, self._run.columns, self.feature.text()
        self.feature.setVisible(name == FEATURE_PLOT_NAMES[0])
        wanted = name, columns.index(typed) if typed in columns else None
        if wanted != self._drawn:
            self._drawn = wanted
            self.card.set_plot(
                next(plot for plot in feature_plots(self._run, wanted[1]) if plot.name == name)
            )
