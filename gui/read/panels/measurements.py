"""The lesion's size, its change between two series, and the rulers."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QListWidget, QWidget

from core.imaging.measuring import Lesion
from core.imaging.wording import area_text, volume_text
from core.views.workspace import Ruler
from gui.read import wording
from gui.read.desk import Desk
from gui.study import Study
from gui.widgets.basics import Part, button, column, label, panel, row


class Facts(QWidget):
    """A small table of text: names at the left, and values aligned to the right."""

    def __init__(self, rows: int, columns: int) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        self._cells = [[label(role="" if x else "muted") for x in range(columns)] for _ in range(rows)]
        for y, cells in enumerate(self._cells):
            for x, cell in enumerate(cells):
                cell.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
                grid.addWidget(cell, y, x, Qt.AlignmentFlag.AlignRight if x else Qt.AlignmentFlag.AlignLeft)
        self.rows: Sequence[Sequence[str]] = ()

    def fill(self, rows: Sequence[Sequence[str]]) -> None:
        self.rows = rows
        for y, cells in enumerate(self._cells):
            for x, cell in enumerate(cells):
                cell.setText(rows[y][x] if y < len(rows) else "")
                cell.setVisible(y < len(rows))


class MeasurementsPanel(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._rulers: tuple[Ruler, ...] = ()
        self._labels: tuple[int, ...] = ()
        self.advice = label(role="muted", wrap=True)
        self.labels = QComboBox()
        self.labels.setAccessibleName("The label to measure")
        self.labels.activated.connect(self._choose_label)
        self.headline = label(role="figure")
        self.unit_note = label("The file gives no pixel size, so lengths are in pixels.", "small", wrap=True)
        self.lesion, self.here, self.change = Facts(4, 2), Facts(2, 2), Facts(5, 4)
        self.go = button("Go to the largest slice", lambda: desk.sizes[desk.study].go_to_lesion())
        self.change_note = label(role="small", wrap=True)
        self.rulers = QListWidget()
        self.rulers.setAccessibleName("Rulers")
        self.rulers.itemClicked.connect(self._go_to_ruler)
        self.rulers.itemActivated.connect(self._go_to_ruler)
        self._lesion = _section("LESION", self.labels, self.headline, self.lesion, self.go)
        self._here = _section("THIS SLICE", self.here)
        self._change = _section("CHANGE", self.change, self.change_note)
        self._ruled = _section("RULERS", self.rulers, row(None, button("Remove", self._remove_ruler)))
        parts = (self.advice, self._change, self._lesion, self._here, self._ruled, self.unit_note, None)
        self.setLayout(column(*parts, margin=12, spacing=18))
        self.setProperty("role", "plain")
        desk.follow(self._refresh)
        desk.state.hide_identity.changed.connect(self._refresh)
        for sizes in desk.sizes.values():
            sizes.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        study, sizes = self._desk.study, self._desk.sizes[self._desk.study]
        lesion, section = sizes.survey.lesion, sizes.section
        self.advice.setText(
            "To measure a lesion, outline it with the brush (B), the polygon (P) or click to grow (G), "
            "or open its mask (Ctrl+M). The ruler (R) measures any distance."
            if study.scan
            else "Open an image to measure it."
        )
        self.advice.setVisible(lesion is None)
        self.unit_note.setVisible(study.scan is not None and study.unit != "mm")
        self._lesion.setVisible(lesion is not None)
        self._here.setVisible(lesion is not None and study.is_volume)
        if lesion and study.scan:
            self._show_lesion(study, lesion)
            size, area = (
                (wording.diameters(section), area_text(section.area, section.unit)) if section else "––"
            )
            self.here.fill([("Diameters", size), ("Area", area)])
        self._show_change()
        self._show_rulers(study)

    def _show_lesion(self, study: Study, lesion: Lesion) -> None:
        sizes, section = self._desk.sizes[study], lesion.section
        if sizes.survey.labels != self._labels:
            self._labels = sizes.survey.labels
            self.labels.clear()
            self.labels.addItems(["All labels together", *(f"Label {each}" for each in self._labels)])
        self.labels.setCurrentIndex(self._labels.index(sizes.label) + 1 if sizes.label in self._labels else 0)
        self.labels.setVisible(len(self._labels) > 1)
        self.headline.setText(wording.diameters(section))
        self.headline.setToolTip("The longest diameter, and the longest one perpendicular to it")
        facts = [("Area", area_text(section.area, section.unit))]
        if study.is_volume:
            facts = [
                ("Largest on", f"{study.plane} slice {lesion.slice_index + 1}"),
                ("Area there", facts[0][1]),
            ]
            facts.append(("Slices", str(len(sizes.survey.slices))))
        if lesion.volume is not None:
            facts.append(("Volume", volume_text(lesion.volume)))
        self.lesion.fill(facts)
        self.go.setVisible(study.is_volume)

    def _show_change(self) -> None:
        main, compared = self._desk.library.studies
        self._change.setVisible(compared.whole and main.whole)
        if not (main.scan and compared.scan):
            return
        dates = main.scan.header.date, compared.scan.header.date
        is_dated = all(dates) and dates[0] != dates[1]
        # The earlier is the baseline. With no dates to tell, the one brought in for comparison is.
        before, after = (main, compared) if is_dated and dates[0] < dates[1] else (compared, main)
        side = "left" if before is main else "right"
        first, second = (self._desk.sizes[study].survey.lesion for study in (before, after))
        self.change.fill([])
        if not (first and second):
            self.change_note.setText("Outline the lesion on both series to see how it has changed.")
        elif {main.unit, compared.unit} != {"mm"}:
            self.change_note.setText("A change in size needs the pixel size of both images.")
        elif main.plane is not compared.plane:
            self.change_note.setText("Show both series in the same plane to compare their sizes.")
        else:
            self.change.fill([("", "Before", "After", ""), *_changes(first, second)])
            basis = (
                "is the earlier scan"
                if is_dated
                else "counts as the earlier scan, since no dates say which is"
            )
            self.change_note.setText(f"The {side} pane {basis}.")

    def _show_rulers(self, study: Study) -> None:
        self._ruled.setVisible(bool(study.work.rulers))
        if study.work.rulers is not self._rulers and study.scan:
            self._rulers = study.work.rulers
            self.rulers.clear()
            for ruler in self._rulers:
                index = round(study.volume.facing(ruler.plane).geometry.to_index(ruler.start)[0])
                where = f"  ·  {ruler.plane} slice {index + 1}" if study.is_volume else ""
                self.rulers.addItem(wording.length(ruler.length, study.unit) + where)
            self.rulers.setCurrentRow(len(self._rulers) - 1)
            self.rulers.setFixedHeight(self.rulers.sizeHintForRow(0) * min(len(self._rulers), 6) + 4)

    def _choose_label(self, place: int) -> None:
        self._desk.sizes[self._desk.study].choose((0, *self._labels)[place])

    def _go_to_ruler(self) -> None:
        study, ruler = self._desk.study, self._rulers[self.rulers.currentRow()]
        study.move(study.volume.geometry.to_index(ruler.start), ruler.plane)

    def _remove_ruler(self) -> None:
        chosen = self._rulers[self.rulers.currentRow()]
        self._desk.study.set_rulers(tuple(ruler for ruler in self._rulers if ruler is not chosen))


def _section(title: str, *parts: Part) -> QWidget:
    return panel(column(label(title, "heading"), *parts, spacing=6), "plain")


def _changes(before: Lesion, after: Lesion) -> list[tuple[str, ...]]:
    pairs = {
        "Longest, mm": [each.section.longest.length for each in (before, after)],
        "Across, mm": [each.section.perpendicular.length for each in (before, after)],
        "Area, cm²": [each.section.area / 100 for each in (before, after)],
    }
    if before.volume and after.volume:
        pairs["Volume, mL"] = [before.volume / 1000, after.volume / 1000]
    return [(name, *map(wording.number, pair), wording.change(*pair)) for name, pair in pairs.items()]
