"""The audit's counts and findings."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from core.base.words import counted
from core.evaluation.audit import Audit
from core.evaluation.audit_findings import Finding, findings, summary
from core.evaluation.cohort import MAX_CLASSES
from gui.evaluate.copies_dialog import CopiesDialog
from gui.evaluate.experiment import Experiment
from gui.evaluate.left_out import show_left_out
from gui.evaluate.text_table import TextTable
from gui.widgets.basics import EmptyState, button, column, label, page, panel, refill, row


class AuditPage(QStackedWidget):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self._experiment = experiment
        self.again = button("Audit again", experiment.start_audit)
        self.empty = EmptyState("", "", self.again)
        self.summary = label(role="strong", wrap=True)
        self.counts = TextTable("Classes", fitted=True)
        self.cards: list[QWidget] = []
        self._list = column()
        self.addWidget(self.empty)
        self.addWidget(page(self.summary, self.counts, self._list, spacing=10))
        experiment.state.dataset.changed.connect(self._show)
        experiment.audit.follow(self._show)

    def _show(self) -> None:
        audit, state = self._experiment.audit.value, self._experiment.state
        self.setCurrentIndex(isinstance(audit, Audit))
        self.again.setVisible(isinstance(audit, str))
        if isinstance(audit, Audit):
            self._fill(audit)
        elif audit:
            self.empty.say("No audit", state.discreet(audit))
        else:
            title = "Auditing…" if state.dataset.value else "Open a data set to audit it"
            self.empty.say(
                title, "The audit looks for copies, leaking splits and files that give their class away."
            )

    def _fill(self, audit: Audit) -> None:
        self.summary.setText(summary(audit))
        by_patient = audit.grouping.basis == "patients"
        unit = "patient" if by_patient else "group"
        rows = []
        for name, count in audit.classes.items():
            groups = counted(count.patients if by_patient else count.groups, unit)
            rows.append([f"{name}\t{counted(count.images, 'image')}, {groups}"])
        self.counts.fill(["Classes"], rows[:MAX_CLASSES])
        self.counts.setVisible(bool(rows))
        self.cards = [self._card(audit, finding) for finding in findings(audit)]
        refill(self._list, self.cards)

    def _card(self, audit: Audit, finding: Finding) -> QWidget:
        text = label(
            f"{'⚠' if finding.is_warning else '✓'} {finding.text}",
            "" if finding.is_warning else "muted",
            True,
        )
        layout = column(text, margin=8, spacing=6)
        state = self._experiment.state
        if finding.copy_sets:
            layout.addLayout(
                row(button("Show side by side", partial(self._show_copies, audit, finding)), None)
            )
        elif finding.topic == "left_out":
            listing = partial(show_left_out, self, state, audit.dataset.problems)
            layout.addLayout(row(button("List them", listing), None))
        return panel(layout, "card")

    def _show_copies(self, audit: Audit, finding: Finding) -> None:
        CopiesDialog(self, self._experiment.state, audit.dataset.cases, finding).show()
