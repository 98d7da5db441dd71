"""What the panes show, and how. No widgets."""

from contextlib import suppress

from PySide6.QtCore import QObject, Signal

from core.base.errors import UserError
from core.views.catalogue import VIEWS, View
from core.views.kinds.plain import SliceView
from core.views.presets import PRESETS
from core.views.workspace import MAX_PANES, Layout, Mode
from gui.observable import Value

LAYOUTS: dict[str, tuple[View, ...]] = {"One pane": (SliceView(),), **PRESETS}
_SWITCHES = ("show_mask", "fill_mask", "histograms", "diameters", "annotations")


class Display(QObject):
    rearranged = Signal()
    """Another mode, or other views."""
    restyled = Signal()

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.mode: Value[Mode] = Value("views")
        self.show_mask = Value(True)
        self.fill_mask = Value(False)
        self.histograms = Value(False)
        self.diameters = Value(True)
        self.annotations = Value(True)
        self._views: dict[Mode, tuple[View, ...]] = {
            "views": PRESETS["Overview"],
            "planes": (SliceView(),) * 3,
            "compare": (SliceView(),) * 2,
        }
        self.mode.changed.connect(self.rearranged)
        for name in _SWITCHES:
            getattr(self, name).changed.connect(self.restyled)
        self.restore(layout)

    @property
    def views(self) -> tuple[View, ...]:
        return self._views[self.mode.value]

    @property
    def preset(self) -> str:
        """Empty where the views are the user's own choice."""
        return next((name for name, views in LAYOUTS.items() if views == self._views["views"]), "")

    def set_views(self, views: tuple[View, ...]) -> None:
        self._views["views"] = views[:MAX_PANES]
        self.mode.set("views")
        self.rearranged.emit()

    def set_view(self, place: int, view: View) -> None:
        self._views[self.mode.value] = (*self.views[:place], view, *self.views[place + 1 :])
        self.rearranged.emit()

    def layout(self) -> Layout:
        views = tuple(view.to_table() for view in self._views["views"])
        return Layout(self.mode.value, views, **{name: getattr(self, name).value for name in _SWITCHES})

    def restore(self, layout: Layout) -> None:
        """A view that this version does not know becomes the plain slice."""
        views: list[View] = [SliceView()] * len(layout.views)
        for place, table in enumerate(layout.views):
            with suppress(UserError):
                views[place] = VIEWS.from_table(table)
        self._views["views"] = tuple(views) or self._views["views"]
        for name in _SWITCHES:
            getattr(self, name).set(getattr(layout, name))
        self.mode.set(layout.mode)
        self.rearranged.emit()
