"""The row of tools above the panes. All of it is in the menus too."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QMenu, QSizePolicy, QSpinBox, QToolBar, QToolButton

from core.imaging.geometry import Plane
from gui.icons import icon
from gui.read.desk import Desk
from gui.read.display import LAYOUTS
from gui.read.tools import RADIUS_RANGE, TOOLS, Brushing
from gui.theme import THEME
from gui.widgets.basics import ElidedLabel, named


class Toolbar(QToolBar):
    def __init__(self, desk: Desk, actions: Mapping[str, QAction], windows: QMenu) -> None:
        super().__init__()
        self._desk, tools = desk, desk.tools
        self.preset = named(QComboBox(placeholderText="Your own"), "Preset", "Preset of views")
        self.preset.addItems(list(LAYOUTS))
        self.preset.setMaxVisibleItems(len(LAYOUTS))
        self.preset.textActivated.connect(lambda name: desk.display.set_views(LAYOUTS[name]))
        self.plane = named(QComboBox(placeholderText="Plane"), "Plane", "Plane")
        self.plane.addItems([plane.capitalize() for plane in Plane])
        self.plane.activated.connect(lambda place: desk.study.move(desk.study.voxel, list(Plane)[place]))
        window = named(QToolButton(), "Window presets", "Window presets (1 to 9)")
        window.setIcon(icon("presets"))
        window.setMenu(windows)
        window.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.radius = named(QDoubleSpinBox(prefix="Radius ", decimals=1), "Brush radius")
        self.radius.setRange(*RADIUS_RANGE)
        self.label = named(QSpinBox(prefix="Label ", minimum=1, maximum=255), "Label to draw")
        self.tolerance = named(QSpinBox(prefix="Tolerance ", suffix="%", minimum=1, maximum=60), "Tolerance")
        self.tolerance.setValue(round(tools.tolerance.value * 100))
        self.hint = ElidedLabel(role="small")
        self.hint.setContentsMargins(8, 0, 0, 0)
        self.hint.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        groups: list[list[Any]] = [
            [self.preset, "grid", "planes", "compare", self.plane],
            ["fit", window, "histogram", "mask", "fill"],
            ["undo", "redo"],
            list(TOOLS),
        ]
        for group in groups:
            for part in group:
                self.addAction(actions[part]) if isinstance(part, str) else self.addWidget(part)
            self.addSeparator()
        self._options = {box: self.addWidget(box) for box in (self.radius, self.tolerance, self.label)}
        self.addWidget(self.hint)
        self.radius.valueChanged.connect(tools.radius.set)
        self.label.valueChanged.connect(tools.label.set)
        self.tolerance.valueChanged.connect(lambda percent: tools.tolerance.set(percent / 100))
        for box in self._options:
            box.setKeyboardTracking(False)
        for signal in (desk.display.rearranged, tools.name.changed, tools.radius.changed, THEME.changed):
            signal.connect(self._refresh)
        desk.follow(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        study, tools = self._desk.study, self._desk.tools
        self.setIconSize(QSize(THEME.scaled(20), THEME.scaled(20)))
        self.preset.setCurrentIndex(self.preset.findText(self._desk.display.preset))
        is_placed = study.scan is not None and (study.is_volume or study.volume.geometry.has_orientation)
        self.plane.setCurrentIndex(list(Plane).index(study.plane) if is_placed else -1)
        self.plane.setEnabled(study.is_volume)
        with QSignalBlocker(self.radius):
            self.radius.setValue(tools.radius.value)
        if self.radius.suffix() != (suffix := f" {study.unit}" if study.scan else ""):
            self.radius.setSuffix(suffix)
        self._options[self.radius].setVisible(tools.tool.gesture is Brushing)
        self._options[self.tolerance].setVisible(tools.name.value == "grow")
        self._options[self.label].setVisible(tools.tool.outlines and tools.name.value != "eraser")
        self.hint.setText(tools.tool.hint if study.scan else "")
