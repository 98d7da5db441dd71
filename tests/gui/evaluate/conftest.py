import pytest


@pytest.fixture(scope="session")
def study(write_study, tmp_path_factory):
    """Three classes of six patients. Two patients carry each other's label, so that there are mistakes."""
    folder = write_study(tmp_path_factory.mktemp("evaluate") / "study", ("coarse", "fine", "none"))
    table = folder / "labels.csv"
    text = (
        table.read_text()
        .replace("coarse,ID-0-0-0", "fine,ID-0-0-0")
        .replace("fine,ID-0-1-0", "coarse,ID-0-1-0")
    )
    table.write_text(text)
    return folder


@pytest.fixture
def empty(window, settle):
    """The Evaluate workspace, with no data."""
    window.show_workspace("Evaluate")
    settle(window)
    return window.workspace("Evaluate")


@pytest.fixture
def use(window, settle):
    """`use(button, entry)` picks from a button's menu, and waits for what follows."""

    def pick(button, entry):
        next(action for action in button.menu().actions() if action.text().startswith(entry)).trigger()
        settle(window)

    return pick


@pytest.fixture
def evaluate(empty, study, answer, use):
    """The workspace, once the user has opened the study."""
    answer(study)
    use(empty.data.open, "Open a folder")
    return empty


@pytest.fixture
def run(empty, window, settle):
    """Presses Run, and gives the run that then shows."""

    def press():
        empty.recipe.run.click()
        settle(window)
        return window.state.run.value

    return press
