"""A form made from any Settings."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from msgspec import inspect
from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from core.base.errors import UserError
from core.base.settings import Option, Settings, changed, options_of
from gui.widgets.basics import column, label, panel, tip

_UNBOUNDED = 10**9
_DECIMALS = 6


class SettingsForm(QWidget):
    """`value` is always valid: an entry that is not gets a line under the form, and changes nothing."""

    edited = Signal(object)

    def __init__(self, value: Settings | None = None, hidden: Collection[str] = ()) -> None:
        super().__init__()
        self.value: Any = None
        self.editors: dict[str, Any] = {}
        self.problem = label(role="warning", wrap=True)
        self.hidden = hidden
        self._form = QFormLayout()
        self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.setLayout(column(self._form, self.problem))
        self.set_value(value)

    def set_value(self, value: Settings | None) -> None:
        """Show other settings, of any type, without emitting `edited`."""
        self.problem.hide()
        if type(value) is type(self.value) and value == self.value:
            return
        self.value = value
        self.editors = {}
        while self._form.rowCount():
            taken = self._form.takeRow(0)
            for item in (taken.labelItem, taken.fieldItem):
                if item and (widget := item.widget()):
                    widget.blockSignals(True)
                    widget.hide()
                    widget.deleteLater()
        for option in options_of(type(value)) if value is not None else ():
            if option.key not in self.hidden:
                self._add(option)

    def _add(self, option: Option) -> None:
        editor = _editor(option, getattr(self.value, option.key), partial(self._edit, option.key))
        editor.setToolTip(tip(option.description))
        editor.setAccessibleName(option.title)
        self.editors[option.key] = editor
        if isinstance(editor, QComboBox | QSpinBox | QDoubleSpinBox):
            editor.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            editor.installEventFilter(self)
        if isinstance(editor, QCheckBox):
            self._form.addRow(editor)
        else:
            self._form.addRow(label(option.title, "muted"), editor)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling past a field must not change it."""
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False

    def _edit(self, key: str, entered: Any) -> None:
        try:
            value = changed(self.value, **{key: entered})
        except UserError as error:
            self.problem.setText(str(error))
            self.problem.show()
            return
        self.problem.hide()
        if value != self.value:
            self.value = value
            self.edited.emit(value)


def _editor(option: Option, value: Any, edit: Callable[[Any], None]) -> QWidget:
    kind = option.kind
    if isinstance(kind, inspect.BoolType):
        box = QCheckBox(option.title)
        box.setChecked(value)
        box.toggled.connect(edit)
        return box
    if isinstance(kind, inspect.LiteralType):
        choices = QComboBox()
        choices.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        choices.setMinimumContentsLength(8)
        choices.addItems([str(each) for each in kind.values])
        choices.setCurrentText(str(value))
        choices.currentIndexChanged.connect(lambda index: edit(kind.values[index]))
        return choices
    if isinstance(kind, inspect.IntType | inspect.FloatType):
        return _number(kind, value, edit)
    if isinstance(kind, inspect.VarTupleType) and isinstance(kind.item_type, inspect.LiteralType):
        return _ticks(kind.item_type.values, value, edit)
    is_list = isinstance(value, tuple)
    line = QLineEdit(", ".join(map(str, value)) if is_list else value)
    line.editingFinished.connect(lambda: edit(_items(line.text()) if is_list else line.text()))
    return line


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.replace(";", ",").split(",") if item.strip()]


def _ticks(choices: tuple[Any, ...], value: tuple[Any, ...], edit: Callable[[Any], None]) -> QWidget:
    boxes = {choice: QCheckBox(str(choice)) for choice in dict.fromkeys([*value, *choices])}
    for choice, box in boxes.items():
        box.setChecked(choice in value)
        box.toggled.connect(lambda: edit([choice for choice, box in boxes.items() if box.isChecked()]))
    return panel(column(*boxes.values(), spacing=4), "plain")


class _DecimalBox(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return (
            f"{value:.{self.decimals()}f}".rstrip("0").rstrip(".").replace(".", self.locale().decimalPoint())
        )


def _number(kind: inspect.IntType | inspect.FloatType, value: Any, edit: Callable[[Any], None]) -> QWidget:
    box: Any
    least: float
    if isinstance(kind, inspect.IntType):
        box, least = QSpinBox(), 1
    else:
        box, least = _DecimalBox(), 10**-_DECIMALS
        box.setDecimals(_DECIMALS)
        box.setSingleStep(1 if value >= 5 else 0.1 if value >= 0.5 or not value else 0.01)
    low = kind.ge if kind.ge is not None else -_UNBOUNDED if kind.gt is None else kind.gt + least
    high = kind.le if kind.le is not None else _UNBOUNDED if kind.lt is None else kind.lt - least
    box.setRange(max(low, -_UNBOUNDED), min(high, _UNBOUNDED))
    box.setValue(value)
    box.setMinimumWidth(70)
    box.setKeyboardTracking(False)
    box.valueChanged.connect(edit)
    return box
