"""Every page of the window, for the checks that must hold on all of them."""

from PySide6.QtWidgets import QDialog, QTabBar

from gui.learn.workspace import LESSONS

DIALOGS = "Compare", "Get public data", "Keys and gestures", "Manual"


def every_page(window, settle, cohort_folder):
    """Shows each in turn, and yields its name and the workspace or dialog that holds it."""
    window.read.open_paths([cohort_folder])
    settle(window)
    evaluate = window.workspace("Evaluate")
    evaluate.run(beside_paper=True)
    settle(window)
    recipe = evaluate.experiment.recipe.value
    evaluate.experiment.compare([recipe], [recipe.classifier, type(recipe.classifier)(neighbours=3)])
    window.state.open_case(window.state.dataset.value.cases[0])
    settle(window)
    for name in "Read", "Evaluate":
        window.show_workspace(name)
        for bar in window.workspace(name).findChildren(QTabBar):
            for place in range(bar.count()):
                bar.setCurrentIndex(place)
                settle(window)
                yield f"{name} › {bar.tabText(place)}", window.workspace(name)
    window.show_workspace("Learn")
    settle(window)
    for place, lesson in enumerate(LESSONS):
        window.workspace("Learn").contents.setCurrentRow(place)
        settle(window)
        yield lesson["title"], window.workspace("Learn")
    for name in DIALOGS:
        window.menus.find_action(name).trigger()
        settle(window)
        [dialog] = [each for each in window.findChildren(QDialog) if each.isVisible()]
        dialog.activateWindow()
        settle(window)
        yield name, dialog
        dialog.reject()
