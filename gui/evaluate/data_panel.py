"""The left of Evaluate: the data set, its cases and its audit."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QStackedWidget, QTabWidget, QWidget

from core.base.words import counted
from core.datasets.dataset import Dataset, Reading
from core.datasets.headers import is_flat_picture
from core.datasets.names import identity_key
from core.evaluation.audit import Audit
from core.evaluation.audit_findings import findings
from gui.evaluate.audit_page import AuditPage
from gui.evaluate.case_lists import OpeningList
from gui.evaluate.experiment import Experiment
from gui.evaluate.filing import Filing
from gui.widgets.basics import (
    MARGIN,
    ElidedLabel,
    EmptyState,
    button,
    column,
    label,
    panel,
    row,
    styled,
    write,
)
from gui.widgets.choices import Choice, menu_button
from gui.widgets.settings_form import SettingsForm

VOLUMES = {
    "auto": "Automatic: 3D if possible",
    "middle": "The middle slice",
    "largest": "The largest lesion's slice",
    "every": "Every slice with a lesion",
    "3d": "The whole lesion in 3D",
}
_GLANCED_AT = 500


class DataPanel(QWidget):
    def __init__(self, experiment: Experiment, filing: Filing, get_public: Callable[[], None]) -> None:
        super().__init__()
        self._experiment, self._state = experiment, experiment.state
        sources: dict[str, Callable[[], object]] = {
            "Open a folder…": filing.open_folder,
            "Open a table…": filing.open_table,
            "Merge a folder into this…": partial(filing.open_folder, merge=True),
            "Merge a table into this…": partial(filing.open_table, merge=True),
            "Get public data…": get_public,
            "Use the synthetic cohort": self._state.open_cohort,
        }
        self.open = menu_button("Open", sources)
        self.name, self.summary = ElidedLabel(role="title"), label(role="muted", wrap=True)
        self.synthetic = label("Synthetic: drawn heads, not scans", "badge", wrap=True)
        self.warnings = button("", lambda: self.tabs.setCurrentWidget(self.audit))
        self.volumes = Choice("What a volume gives", VOLUMES)
        self.mask_labels = SettingsForm(hidden=("volumes",))
        self._reading = panel(
            column(label("A volume gives", "muted"), self.volumes, self.mask_labels), "plain"
        )
        self.filter = Choice("Show the class")
        self.cases = OpeningList(self._state, tile=96)
        self.audit = AuditPage(experiment)
        top = row(self.name, self.open)
        top.setStretch(0, 1)
        parts = top, self.synthetic, self.summary, self.warnings, self._reading, self.filter
        empty = EmptyState(
            "No data set",
            "Open a folder with a sub-folder for each class, a table of labels, Cheng's files or a BraTS tree.",
            menu_button("Open", {text: slot for text, slot in sources.items() if "Merge" not in text}),
        )
        listed = column(self.cases)
        listed.setContentsMargins(MARGIN // 2, 0, 0, 0)
        self._pages = QStackedWidget()
        self._pages.addWidget(empty)
        self._pages.addWidget(panel(column(column(*parts, margin=MARGIN), listed, spacing=0), "plain"))
        self.tabs = QTabWidget()
        self.tabs.addTab(self._pages, "Data")
        self.tabs.addTab(self.audit, "Audit")
        styled(self, "panel").setLayout(column(self.tabs))
        self.filter.picked.connect(self._list_cases)
        self.volumes.picked.connect(self._reread)
        self.mask_labels.edited.connect(self._reread)
        self._state.dataset.follow(self._show)
        self._state.hide_identity.changed.connect(self._write_name)
        experiment.audit.follow(self._count_warnings)

    def _show(self) -> None:
        dataset = self._state.dataset.value
        self._pages.setCurrentIndex(dataset is not None)
        if dataset is None:
            return
        self._write_name()
        self.synthetic.setVisible(dataset.synthetic)
        write(self.summary, _summary(dataset))
        self.volumes.show_value(dataset.reading.volumes)
        self.mask_labels.set_value(dataset.reading)
        glanced = dataset.cases[:: len(dataset.cases) // _GLANCED_AT + 1]
        has_volumes = not all(is_flat_picture(case.image) or case.image.suffix == ".mat" for case in glanced)
        self._reading.setVisible(has_volumes or dataset.reading != Reading())
        sizes = sorted(Counter(case.label for case in dataset.cases).items())
        self.filter.offer(
            {None: "All classes"} | {name: f"{name or 'No class'} ({size:,})" for name, size in sizes}
        )
        self._list_cases()

    def _write_name(self) -> None:
        if dataset := self._state.dataset.value:
            self.name.setText(self._state.name_for(dataset.name, "Data set"))

    def _list_cases(self) -> None:
        if dataset := self._state.dataset.value:
            wanted = self.filter.value
            self.cases.set_items([case for case in dataset.cases if wanted in (None, case.label)])

    def _reread(self) -> None:
        if dataset := self._state.dataset.value:
            reading = Reading(volumes=self.volumes.value, mask_labels=self.mask_labels.value.mask_labels)
            self._state.open_dataset(dataset.sources, reading)

    def _count_warnings(self) -> None:
        audit = self._experiment.audit.value
        count = sum(each.is_warning for each in findings(audit)) if isinstance(audit, Audit) else 0
        self.warnings.setText(f"⚠ Audit: {counted(count, 'warning')}")
        self.warnings.setVisible(count > 0)


def _summary(dataset: Dataset) -> str:
    patients = len(set(map(identity_key, {case.patient for case in dataset.cases} - {""})))
    masks = sum(case.mask is not None for case in dataset.cases)
    parts = [
        counted(len(dataset.cases), "image"),
        counted(patients, "patient") if patients else "patients unknown",
        "" if masks == len(dataset.cases) else counted(masks, "mask") if masks else "no masks",
        f"{len(dataset.problems):,} left out" if dataset.problems else "",
    ]
    return ", ".join(filter(None, parts))
