"""The Second opinion panel."""

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QWidget

from core.base.files import refuse_overwriting
from core.opinion import wording
from core.opinion.opinion import Opinion
from core.reports.numbers import metric_text
from gui.opinion.charts import Bar, Bars
from gui.opinion.consultation import Consultation
from gui.opinion.note import NoteDialog
from gui.opinion.similar import SimilarSection
from gui.opinion.why import WhySection
from gui.study import Study
from gui.theme import THEME
from gui.widgets.basics import button, column, label, panel, row, scrolling, styled, tip, write
from gui.widgets.confusion import ConfusionMatrix
from gui.work import Work

if TYPE_CHECKING:
    from gui.window import MainWindow

TITLE = "Second opinion"
_CLASSES_SHOWN = 6
_ROOMY_HEIGHT = 520


class OpinionPanel(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, self._state = window, window.state
        self._notes: WeakKeyDictionary[Work, str] = WeakKeyDictionary()
        self.consultation = consultation = Consultation(
            window.read.desk, automatic=window.preferences.opinion_on_opening
        )
        self.models = QComboBox()
        self.models.setAccessibleName("Model")
        self.models.addItems(["Bundled model", "Your model"])
        self.models.activated.connect(lambda index: consultation.use_own_model(index == 1))
        self.demonstration = label("Demonstration: a model of synthetic images", "badge", wrap=True)
        self.headline, self.qualifier = label(role="title", wrap=True), label(wrap=True)
        self.probabilities = Bars("Probabilities")
        self.cannot_tell, self.source = label(role="small", wrap=True), label(role="small", wrap=True)
        self.measurements = label(role="strong", wrap=True)
        self.ask = button("Give an opinion", consultation.ask, "primary")
        self.jump = button("Go to the lesion", consultation.go_to_lesion)
        self.report = button("Report…", self.save_report)
        self.why, self.similar = WhySection(consultation), SimilarSection(consultation)
        self.covers, self.scored_on = label(role="small", wrap=True), label(role="small", wrap=True)
        self.matrix = ConfusionMatrix(selectable=False)
        self._lay_out()
        self._add_actions()
        consultation.changed.connect(self._show)
        consultation.automatic.changed.connect(self._remember)
        self._state.hide_identity.changed.connect(self._show)
        THEME.changed.connect(self._show)
        consultation.start()

    def save_report(self) -> None:
        opinion, study = self._raised().opinion, self.consultation.study
        if opinion is None or self.consultation.is_busy:
            self._state.say("There is no opinion to report yet.")
            return
        name = _identity(study) if self._window.read.exports.names_patient else ""
        if not self._window.read.may_export_pixels():
            return
        dialog = NoteDialog(self, self._notes.get(study.work, ""))
        accepted = dialog.exec()
        self._notes[study.work] = note = dialog.text.toPlainText()
        choose = self._window.files.choose_output
        if not (path := accepted and choose("Save the report", "second-opinion.pdf", "PDF (*.pdf)")):
            return

        def work() -> None:
            from core.reports.opinion_pdf import Page, write_report

            refuse_overwriting([path], opinion.scan.files)
            write_report(path, [Page(opinion, name, note)])

        self._state.jobs.start(
            work,
            lambda _: self._state.say("The report is saved."),
            title="Writing the report",
            must_finish=True,
        )

    def _lay_out(self) -> None:
        verdict = (self.demonstration, self.headline, self.qualifier, self.probabilities, self.cannot_tell)
        lesion = (self.measurements, self.source, self.ask, row(self.jump, self.report))
        body = column(self.models, *verdict, *lesion, self.why, self.similar, None, margin=10, spacing=6)
        warning = label(wording.NOT_A_DEVICE, "badge", wrap=True)
        self.matrix.setMaximumHeight(self.matrix.fontMetrics().height() * 8)
        self._record = panel(column(self.covers, self.matrix, self.scored_on, spacing=3), "plain")
        self._body, self._footer = body, column(self._record, warning, margin=8, spacing=3)
        layout = column(scrolling(panel(body)), panel(self._footer, "card"), spacing=0)
        layout.setStretch(0, 1)
        styled(self, "panel").setLayout(layout)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """On a low screen or in large type, the model's record scrolls too, to leave room for the opinion."""
        is_roomy = self.height() >= THEME.scaled(_ROOMY_HEIGHT)
        home, place = (self._footer, 0) if is_roomy else (self._body, self._body.count() - 1)
        if home.indexOf(self._record) < 0:
            home.insertWidget(place, self._record)

    def _add_actions(self) -> None:
        add, consultation = self._window.menus.add, self.consultation
        add("Model", "Second &opinion", lambda: self._raised().ask(), "F9")
        add("Model", "Give an opinion on o&pening", consultation.automatic)
        add("Model", "Go to the &lesion", lambda: self._raised().go_to_lesion(), "F10")
        add("Model", "Show the &zones", self.why.shows_zones, "F7")
        add("Model", "Find &similar cases", self._find_similar)
        add("Model", "Save the opinion as PD&F…", self.save_report, "Ctrl+P")
        add("Outline", "Outline &automatically", lambda: self._raised().redraw(), "F8")

    def _raised(self) -> Consultation:
        self._window.show_workspace("Read")
        self._window.read.show_panel(TITLE)
        return self.consultation

    def _find_similar(self) -> None:
        self._raised()
        self.similar.find_cases()

    def _remember(self) -> None:
        self._window.preferences.opinion_on_opening = self.consultation.automatic.value

    def _show(self) -> None:
        consultation = self.consultation
        opinion, about, is_busy = consultation.opinion, consultation.about, consultation.is_busy
        self.models.setVisible(self._state.model.value is not None)
        self.models.setCurrentIndex(consultation.uses_own_model)
        self.ask.setVisible(consultation.has_image and opinion is None and not is_busy)
        self.jump.setVisible(
            opinion is not None and opinion.lesion is not None and self.consultation.study.depth() > 1
        )
        self.report.setVisible(opinion is not None)
        self.report.setEnabled(not is_busy)
        for part in (self.headline, self.probabilities, self.measurements):
            part.setEnabled(not is_busy)
        bars = _bars(opinion) if opinion and opinion.is_weighed else []
        self.probabilities.show_bars(bars)
        headline, qualifier = (opinion.headline, opinion.qualifier) if opinion else self._waiting()
        clears_nobody = wording.CLEARS_NOBODY if opinion and opinion.lesion is None else ""
        texts = {
            self.headline: headline,
            self.qualifier: qualifier,
            self.cannot_tell: about.cannot_tell if about and bars else clears_nobody,
            self.measurements: _measured(opinion) if opinion else "",
            self.source: self._source(opinion) if opinion else "",
            self.covers: about.covers if about else "",
        }
        for shown, text in texts.items():
            write(shown, text)
        self.demonstration.setVisible(opinion is not None and opinion.judge.synthetic)
        self.matrix.setVisible(about is not None)
        self.scored_on.setVisible(about is not None)
        if about:
            right = metric_text("accuracy", about.scores.overall["accuracy"].value)
            self.matrix.set_counts(about.scores.classes, about.scores.confusion)
            self.scored_on.setText(f"{right} right. {wording.sentence(about.scored_on)}")
            self.covers.setToolTip(tip(f"{about.title}, version {about.version}. {about.cannot_tell}"))

    def _waiting(self) -> tuple[str, str]:
        consultation = self.consultation
        if consultation.problem:
            return "No opinion", self._state.discreet(consultation.problem)
        if consultation.is_busy or self.consultation.study.partial:
            return "Looking…", ""
        if consultation.has_image:
            return TITLE, "It outlines the lesion, measures it and suggests its type."
        return TITLE, "Open a contrast T1 study of the brain, or drop it on the window."

    def _source(self, opinion: Opinion) -> str:
        depth, description = opinion.scan.volume.depth(), opinion.scan.header.description
        series = self.consultation.study.series
        name = self._state.name_for(description or (series.name if series else ""), "")
        main, compared = self._window.read.library.studies
        side = ("Left pane" if self.consultation.study is main else "Right pane") if compared.scan else ""
        place = [
            side,
            name,
            f"slice {opinion.index + 1} of {depth}" if depth > 1 and opinion.evidence else "",
        ]
        lines = [", ".join(filter(None, place))]
        if opinion.outline and opinion.lesion is not None:
            lines.append(wording.outline_origin(opinion.outline.certainty is not None))
        if opinion.evidence and opinion.evidence.held_out:
            lines.append(wording.HELD_OUT)
        return "\n".join(filter(None, lines))


def _identity(study: Study) -> str:
    assert study.scan
    header, name = study.scan.header, study.case.name if study.case and not study.scan.is_dicom else ""
    return " · ".join(filter(None, [header.patient and f"ID {header.patient}", header.date, name]))


def _bars(opinion: Opinion) -> list[Bar]:
    classes = opinion.judge.classes
    return [
        Bar(
            wording.class_title(name),
            share,
            wording.percent(share),
            THEME.colours.of_series(classes.index(name)),
        )
        for name, share in opinion.ranked[:_CLASSES_SHOWN]
    ]


def _measured(opinion: Opinion) -> str:
    return " · ".join(wording.measurements(opinion.measurements).values()) if opinion.measurements else ""
