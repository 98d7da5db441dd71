"""What the window is made of. Each is "module:Class", a widget built as `Class(window)`."""

WORKSPACES = {
    "Read": "gui.read.workspace:ReadWorkspace",
    "Evaluate": "gui.evaluate.workspace:EvaluateWorkspace",
    "Learn": "gui.learn.workspace:LearnWorkspace",
}
"""The first is built at the start, the others on first use. Each lists its panels as `areas`, and starts as a child
of `window.stack`, since Qt styles a whole tree again whenever it gets a new parent."""

READ_PANELS = {"Second opinion": "gui.opinion.panel:OpinionPanel"}
"""Tabs that go before Read's own, at its right. They are built just after the first paint."""
