"""Read's menu items and their keys."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QAction

from core.imaging.geometry import Plane
from core.views.kinds.plain import SliceView
from core.views.workspace import MAX_PANES
from gui.observable import Value
from gui.read.display import LAYOUTS
from gui.read.exports import MASK_FORMATS
from gui.read.keeping import KINDS
from gui.read.tools import TOOLS, rulers_on
from gui.read.windows import WINDOW_PRESETS, WindowPreset
from gui.widgets.basics import literal
from gui.widgets.image_pane import ZOOM_A_NOTCH

if TYPE_CHECKING:
    from gui.read.workspace import ReadWorkspace
    from gui.window import MainWindow

Test = Callable[[], object]

WINDOW_MENU = "View/Window"
RECENT_MENU = "File/Open recent"
_BRUSH_STEP = 1.25


class Actions:
    def __init__(self, window: "MainWindow", read: "ReadWorkspace") -> None:
        self.named: dict[str, QAction] = {}
        """Those with an icon, by its name."""
        self._window, self._read, self._desk = window, read, read.desk
        self._enabling: list[tuple[QAction, Test]] = []
        self._checking: list[tuple[QAction, Test]] = []
        self._file_menu()
        self._layout_items()
        self._image_items()
        self._outline_menu()
        desk = read.desk
        desk.follow(self.refresh)
        for signal in (window.current.changed, desk.display.rearranged, desk.tools.name.changed):
            signal.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        is_ready = self._window.current.value == "Read" and self._desk.study.whole
        for action, test in self._enabling:
            action.setEnabled(is_ready and bool(test()))
        for action, test in self._checking:
            action.setChecked(bool(test()))

    def _add(
        self,
        where: str,
        text: str,
        does: Callable[[], object] | Value[bool],
        key: str = "",
        icon: str = "",
        when: Test = lambda: True,
        chosen: Test | None = None,
    ) -> None:
        """An item that acts on the open image, while Read shows and `when` holds."""
        action = self._window.menus.add(where, text, does, key, icon=icon)
        self._enabling.append((action, when))
        if chosen:
            action.setCheckable(True)
            action.triggered.connect(self.refresh)
            self._checking.append((action, chosen))
        if icon:
            self.named[icon] = action

    def _file_menu(self) -> None:
        window, read, exports = self._window, self._read, self._read.exports
        add, separate = partial(window.menus.add, "File"), partial(window.menus.separate, "File")
        add("&Open files…", read.choose_files, "Ctrl+O")
        add("Open a &folder…", read.choose_folder, "Ctrl+Shift+O")
        window.menus.menu(RECENT_MENU).aboutToShow.connect(self._list_recent)
        add(
            "Open a &data set…",
            partial(self._open_dataset, window.files.choose_folder, "A data set's folder"),
            "Ctrl+D",
        )
        table = "A labels table", "Tables (*.csv *.tsv *.xlsx)"
        add("Open a labels &table…", partial(self._open_dataset, window.files.choose_file, *table))
        add("Open the s&ynthetic cohort", read.open_synthetic)
        separate()
        self._add("File/Add to the study", "Files…", partial(read.choose_files, adding=True))
        self._add("File/Add to the study", "A folder…", partial(read.choose_folder, adding=True))
        add("Open a &workspace…", self._open_workspace)
        for text, choose, key in (
            ("&Save the workspace", False, "Ctrl+S"),
            ("Save it &as…", True, "Ctrl+Shift+S"),
        ):
            self._add("File", text, partial(read.keeper.save, choose), key, when=read.desk.library.everything)
        separate()
        self._add("File", "Save the sh&eet of views…", exports.save_sheet, "Ctrl+E")
        self._add("File", "Save the &panes as shown…", exports.save_panes, "Ctrl+Shift+E")
        add("&Name the patient in exports", exports.with_identity)

    def _layout_items(self) -> None:
        desk, display, grid, add = self._desk, self._desk.display, self._read.grid, self._add

        def in_mode(mode: str) -> Test:
            return lambda: display.mode.value == mode

        add(
            "View",
            "&Views side by side",
            partial(display.mode.set, "views"),
            "V",
            "grid",
            chosen=in_mode("views"),
        )
        planes = partial(display.mode.set, "planes")
        add(
            "View",
            "Three &planes",
            planes,
            "X",
            "planes",
            lambda: desk.state.study.is_volume,
            in_mode("planes"),
        )
        add("View", "&Compare two series", self._read.compare, "K", "compare", chosen=in_mode("compare"))
        add("View", "Li&nk the two", desk.link.on, "L", when=lambda: desk.link.compared.whole)
        self._window.menus.separate("View")
        for place, (name, views) in enumerate(LAYOUTS.items()):
            key = f"Alt+{place}" if place < 10 else ""
            add(
                "View/Preset",
                name,
                partial(display.set_views, views),
                key,
                chosen=partial(self._is_preset, name),
            )
        where = "View/Pane"
        add(where, "Choose its view…", grid.choose_view, "F2")
        add(where, "Its settings…", grid.edit_settings, "Shift+F2")
        add(where, "Maximise or restore it", grid.toggle_maximised, "M")
        add(
            where, "Add a pane", self._add_pane, "Ins", when=lambda: self._pane_count() in range(1, MAX_PANES)
        )
        add(where, "Remove this pane", self._remove_pane, "Ctrl+Del", when=lambda: self._pane_count() > 1)

    def _image_items(self) -> None:
        desk, display, read, add = self._desk, self._desk.display, self._read, self._add
        for plane, key in zip(Plane, "ACT", strict=True):
            show, is_shown = partial(self._show_plane, plane), partial(self._is_plane, plane)
            add(
                "View/Plane",
                plane.capitalize(),
                show,
                key,
                when=lambda: desk.study.is_volume,
                chosen=is_shown,
            )
        for step, word, keys in (
            (1, "Next", (".", ">", "Ctrl+PgDown")),
            (-1, "Previous", (",", "<", "Ctrl+PgUp")),
        ):
            add("View/Go to", f"{word} slice", partial(self._scroll, step), keys[0])
            add(
                "View/Go to",
                f"{word} volume",
                partial(self._step_volume, step),
                keys[1],
                when=self._has_volumes,
            )
            add("View/Go to", f"{word} series or case", partial(read.sidebar.step, step), keys[2])
        add("View/Go to", "The lesion's largest slice", lambda: desk.sizes[desk.study].go_to_lesion(), "J")
        for place, preset in enumerate(WINDOW_PRESETS, start=1):
            applies = partial(self._applies, preset)
            add(WINDOW_MENU, preset.title, partial(self._set_window, preset), str(place), when=applies)
        add(WINDOW_MENU, "Invert", lambda: desk.study.invert(), "I", chosen=lambda: desk.study.inverted)
        add("View/Zoom", "In", lambda: read.grid.active.viewport.zoom_by(ZOOM_A_NOTCH), "+; =")
        add("View/Zoom", "Out", lambda: read.grid.active.viewport.zoom_by(1 / ZOOM_A_NOTCH), "-")
        add("View/Zoom", "Fit the pane", read.grid.fit, "0", "fit")
        self._window.menus.separate("View")
        add("View", "&Histograms", display.histograms, "H", "histogram")
        add("View", "Text &over the image", display.annotations, "O")
        self._window.menus.add("View", "&Side panels", read.side_panels, "F6")

    def _outline_menu(self) -> None:
        desk, tools, exports, menus = self._desk, self._desk.tools, self._read.exports, self._window.menus
        add = partial(self._add, "Outline")
        add("&Undo", partial(self._step_history, True), "Ctrl+Z", "undo", lambda: desk.study.work.past)
        add(
            "&Redo",
            partial(self._step_history, False),
            "Ctrl+Y; Ctrl+Shift+Z",
            "redo",
            lambda: desk.study.work.future,
        )
        menus.separate("Outline")
        for name, tool in TOOLS.items():
            add(tool.title, partial(self._take_up, name), tool.key, name, chosen=partial(self._is_tool, name))
        add("Smaller brush", partial(tools.resize_brush, 1 / _BRUSH_STEP), "[")
        add("Larger brush", partial(tools.resize_brush, _BRUSH_STEP), "]")
        menus.separate("Outline")
        add("&Show the mask", desk.display.show_mask, "S", "mask")
        add("&Fill the mask", desk.display.fill_mask, "F", "fill")
        add("Show its &diameters", desk.display.diameters, "D")
        menus.separate("Outline")
        has_mask: Test = lambda: desk.study.mask  # noqa: E731
        add("&Open a mask…", exports.open_mask, "Ctrl+M")
        for kind in MASK_FORMATS:
            can_save = partial(self._can_save_mask, kind)
            self._add("Outline/Save the mask", f"As {kind}…", partial(exports.save_mask, kind), when=can_save)
        add("Remove the last ruler here", self._remove_ruler, "Del", when=lambda: desk.study.work.rulers)
        add("Clear this slice", self._clear_slice, "Shift+Del", when=has_mask)
        add("&Clear the whole mask", lambda: desk.study.set_mask(None), when=has_mask)

    def _list_recent(self) -> None:
        menu, kept = self._window.menus.menu(RECENT_MENU), self._window.preferences
        menu.clear()
        for place, name in enumerate(kept.recent, start=1):
            text = self._desk.state.name_for(str(Path(*Path(name).parts[-2:])), f"Recent item {place}")
            menu.addAction(literal(text), partial(self._read.open_paths, [Path(name)]))
        menu.addSeparator()
        menu.addAction("Forget them", partial(self._window.remember, None)).setEnabled(bool(kept.recent))

    def _open_dataset(self, choose: Callable[..., Path | None], *prompt: Any) -> None:
        if path := choose(*prompt):
            self._read.open_dataset([path])

    def _open_workspace(self) -> None:
        if path := self._window.files.choose_file("Open a workspace", KINDS):
            self._read.open_paths([path])

    def _is_preset(self, name: str) -> bool:
        return self._desk.display.preset == name

    def _is_plane(self, plane: Plane) -> bool:
        return self._desk.study.plane is plane

    def _is_tool(self, name: str) -> bool:
        return self._desk.tools.name.value == name

    def _applies(self, preset: WindowPreset) -> bool:
        return preset.applies(self._desk.study)

    def _has_volumes(self) -> bool:
        return self._desk.study.scan is not None and len(self._desk.study.scan.volumes) > 1

    def _can_save_mask(self, kind: str) -> bool:
        study = self._desk.study
        return bool(study.scan and study.mask and (study.scan.is_dicom or MASK_FORMATS[kind] != "dcm"))

    def _pane_count(self) -> int:
        """0 in the modes whose panes are fixed."""
        return len(self._desk.display.views) if self._desk.display.mode.value == "views" else 0

    def _add_pane(self) -> None:
        self._desk.display.set_views((*self._desk.display.views, SliceView()))

    def _remove_pane(self) -> None:
        grid = self._read.grid
        self._desk.display.set_views(tuple(pane.view for pane in grid.panes if pane is not grid.active))

    def _show_plane(self, plane: Plane) -> None:
        self._desk.study.move(self._desk.study.voxel, plane)

    def _scroll(self, step: int) -> None:
        self._desk.study.scroll(step)

    def _step_volume(self, step: int) -> None:
        study = self._desk.study
        study.move(study.voxel, volume_index=study.volume_index + step)

    def _set_window(self, preset: WindowPreset) -> None:
        study, scan = self._desk.study, self._desk.study.scan

        def apply(window: tuple[float, float]) -> None:
            if study.scan is scan:
                study.set_window(window)

        self._desk.state.jobs.start(preset.plan(study), apply, lane="window")

    def _step_history(self, backwards: bool) -> None:
        self._desk.tools.drop()
        self._desk.study.step_history(backwards)

    def _take_up(self, name: str) -> None:
        tools = self._desk.tools
        if tools.gesture and name == "pointer":
            tools.drop()
            return
        tools.name.set(name)
        self._read.grid.active.setFocus()
        if tools.tool.outlines:
            self._desk.display.show_mask.set(True)

    def _remove_ruler(self) -> None:
        study = self._desk.study
        for last, _ in rulers_on(self._read.grid.active)[-1:]:
            study.set_rulers(tuple(ruler for ruler in study.work.rulers if ruler is not last))

    def _clear_slice(self) -> None:
        study = self._desk.study
        if (labels := study.slice().labels) is not None:
            study.set_labels(labels * 0, study.index(), study.plane)
