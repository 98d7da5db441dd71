"""The status bar: a read-out or a passing message at the left, the running job at the right."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar, QToolButton

from gui.jobs import Job
from gui.state import State
from gui.widgets.basics import ElidedLabel, panel, row

MESSAGE_MS = 6000
_POLL_MS = 120


class StatusBar(QStatusBar):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.readout = ElidedLabel(role="muted")
        self.message = ElidedLabel()
        self.stage = ElidedLabel(role="muted")
        self.bar = QProgressBar()
        self.bar.setFixedWidth(140)
        self.cancel = QToolButton()
        self.cancel.setText("Cancel")
        self.cancel.clicked.connect(self.cancel_job)
        self.progress = panel(row(self.stage, self.bar, self.cancel), "plain")
        self.progress.hide()
        self.readout.setContentsMargins(8, 0, 0, 0)
        self.message.setContentsMargins(0, 0, 8, 0)
        self.readout.setMinimumHeight(self.cancel.sizeHint().height() + 4)
        self.setSizeGripEnabled(False)
        self.addWidget(self.readout, 1)
        self.addPermanentWidget(self.message)
        self.addPermanentWidget(self.progress)
        self._expiry = QTimer(self, singleShot=True, interval=MESSAGE_MS)
        self._expiry.timeout.connect(self.message.clear)
        # Polling keeps a job that reports thousands of steps from flooding the interface, and a brief one unseen.
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._show_job)
        state.jobs.changed.connect(self._jobs_changed)
        state.said.connect(self._say)
        state.hide_identity.changed.connect(self.message.clear)

    def cancel_job(self) -> None:
        if (job := self._shown_job()) and not job.must_finish:
            self._state.jobs.cancel(job)
            self._say("Cancelled")

    def _shown_job(self) -> Job | None:
        return next((job for job in reversed(self._state.jobs.active) if job.title), None)

    def _say(self, text: str) -> None:
        self.message.setText(self._state.discreet(text))
        self._expiry.start()

    def _jobs_changed(self) -> None:
        if not self._shown_job():
            self._poll.stop()
            self.progress.hide()
        elif not self._poll.isActive():
            self._poll.start()

    def _show_job(self) -> None:
        if job := self._shown_job():
            stage, done, total = job.progress
            count = f" {done:,} / {total:,}" if total else ""
            self.stage.setText(f"{job.title} · {stage}{count}" if stage else f"{job.title}…")
            self.bar.setRange(0, 1000 if total else 0)
            self.bar.setValue(1000 * done // total if total else 0)
            self.cancel.setEnabled(not job.must_finish)
            self.progress.show()
