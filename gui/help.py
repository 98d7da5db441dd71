"""The list of keys, and About."""

from importlib.metadata import version

from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from gui.menus import Menus, keys_of
from gui.widgets.basics import MARGIN, button, column, named, row
from gui.widgets.dialogs import Dialog, message_box

GESTURES = {
    "Mouse, in a pane": {
        "Next or previous slice": "Wheel",
        "Zoom": "Ctrl+wheel",
        "Pan": "Middle-drag",
        "Window and level": "Right-drag",
        "Maximise or restore the pane": "Double-click",
        "Choose its view": "Click its heading",
    },
    "Keyboard, in a pane": {
        "Go to the next pane or control": "Tab",
        "Next or previous slice": "Up, Down",
        "Move the cursor by one pixel": "Shift+arrows",
        "Move the cursor by ten pixels": "Ctrl+Shift+arrows",
        "Use the tool at the cursor; again to end a stroke": "Space",
        "Close the polygon": "Enter",
        "Pan": "Ctrl+arrows",
        "Window and level": "Alt+arrows",
    },
}


def show_keys(window: QWidget, menus: Menus) -> None:
    groups = {title: dict(entries) for title, entries in GESTURES.items()}
    for where, action in menus.listed():
        if action.shortcuts():
            groups.setdefault(where, {})[action.iconText().rstrip("…")] = keys_of(action)
    tree = named(QTreeWidget(), "Keys")
    tree.setHeaderLabels(["Action", "Key"])
    tree.setRootIsDecorated(False)
    tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
    for title, entries in groups.items():
        group = QTreeWidgetItem(tree, [title])
        font = group.font(0)
        font.setBold(True)
        group.setFont(0, font)
        group.addChildren([QTreeWidgetItem(list(entry)) for entry in entries.items()])
    tree.expandAll()
    dialog = Dialog(window, "Keys and gestures", 660, 700)
    dialog.setLayout(column(tree, row(None, button("Close", dialog.accept)), margin=MARGIN))
    dialog.show()


def show_about(window: QWidget) -> None:
    text = (
        f"Cortexture {version('cortexture')}\nTexture analysis of brain MRI.\n\n"
        "For research and teaching. It is not a medical device, and must not decide a patient's care.\n\n"
        "MIT licence. Built on Qt, which is used under the LGPL."
    )
    message_box(window, "About Cortexture", text).open()
