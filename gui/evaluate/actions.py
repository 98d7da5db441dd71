"""Evaluate's menu items. They are there from the start, and the first use builds the workspace."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gui.evaluate.workspace import EvaluateWorkspace
    from gui.window import MainWindow


def add_actions(window: "MainWindow") -> None:
    def add(where: str, text: str, does: Callable[["EvaluateWorkspace"], object], key: str = "") -> None:
        window.menus.add(where, text, partial(window.show_workspace, "Evaluate", does), key, last=True)

    add("Model", "&Run the recipe", lambda it: it.run(), "Ctrl+R")
    add("Model", "Run &beside the paper's protocol", lambda it: it.run(True), "Ctrl+Shift+R")
    add("Model", "&Compare…", lambda it: it.choose_grid())
    add("Model", "Open a &model…", lambda it: it.open_model())
    add("Model", "&Train and save the model…", lambda it: it.filing.save_model())
    add("Model/Data", "Merge a folder into the data set…", lambda it: it.filing.open_folder(merge=True))
    add("Model/Data", "Merge a table into the data set…", lambda it: it.filing.open_table(merge=True))
    add("Model/Data", "Get public data…", lambda it: it.get_public_data())
    add("Model/Data", "Use the synthetic cohort", lambda _: window.state.open_cohort())
    add("Model/Recipe", "Load a recipe…", lambda it: it.filing.load_recipe())
    add("Model/Recipe", "Save the recipe…", lambda it: it.filing.save_recipe())
    add("Model/Results", "Open a run…", lambda it: it.filing.open_run())
    add("Model/Results", "Save the run…", lambda it: it.filing.save_run())
    add("Model/Results", "Export the report as HTML…", lambda it: it.filing.save_report())
    add("Model/Results", "Export the scores as CSV…", lambda it: it.filing.save_scores())
    add("Model/Results", "Export the predictions as CSV…", lambda it: it.filing.save_predictions())
    add("Model/Results", "Export the selection rates as CSV…", lambda it: it.filing.save_selection())
    add("Model/Results", "Export all of these and every plot…", lambda it: it.filing.export_all())
