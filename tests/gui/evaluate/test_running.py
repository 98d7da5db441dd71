import csv
import json
import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt

from core.base.progress import checkpoint
from core.evaluation.wording import PAPER_WARNING
from gui.evaluate import experiment
from gui.evaluate.compare_dialog import CompareDialog


def click_cell(qtbot, matrix, truth, predicted):
    qtbot.mouseClick(
        matrix, Qt.MouseButton.LeftButton, pos=matrix.cell_rect(truth, predicted).center().toPoint()
    )


def test_from_a_folder_to_a_confusion_cell_to_its_case_in_read(qtbot, window, settle, evaluate, run):
    assert evaluate.data.summary.text() == "36 images, 18 patients"
    assert len(evaluate.data.cases.items) == 36
    run()
    page = evaluate.results.page("Matrix")
    assert page.isVisible()
    assert evaluate.results.heading.text() == "5 folds, by patient"
    assert page.matrix.classes == ("coarse", "fine", "none")
    assert page.figures["accuracy"].value.text() == f"{np.trace(page.matrix.counts) / 36:.1%}"

    click_cell(qtbot, page.matrix, 1, 0)
    assert len(page.cases.items) == page.matrix.counts[1, 0]
    assert {case.label for case in page.cases.items} == {"fine"}
    assert {"s0-0-0-0.png", "s0-0-0-1.png"} <= {case.name for case in page.cases.items}

    first = page.cases.visualRect(page.cases.model().index(0))
    qtbot.mouseClick(page.cases.viewport(), Qt.MouseButton.LeftButton, pos=first.center())
    settle(window)
    assert window.current.value == "Read"
    assert window.state.study.case is page.cases.items[0]


@pytest.mark.parametrize("protocol", ["grouped", "hold-out", "table", "paper"])
def test_the_window_and_the_command_agree(evaluate, run, cli, study, protocol):
    method = evaluate.recipe.method
    method.features.editors[0].form.editors["variant"].setCurrentText("alpha-45")
    method.classifier.kinds.pick("logistic")
    evaluate.recipe.protocol.kinds.pick(protocol)
    evaluate.recipe.protocol.form.editors["seed"].setValue(3)
    shown = run()

    options = f"--recipe nlbp --set lbp:variant=alpha-45 --classifier logistic --protocol {protocol} --seed 3"
    printed = json.loads(cli("evaluate", study, *options.split(), "--json", "--no-cache")[1])
    page = evaluate.results.page("Matrix")
    assert page.matrix.counts.tolist() == printed["confusion"]
    assert page.figures["accuracy"].interval.text() == "{:.1%} to {:.1%}".format(*printed["accuracy_ci"])
    assert evaluate.results.heading.text() == printed["heading"]
    assert shown.recipe.to_table()["features"] == json.loads(json.dumps(printed["recipe"]["features"]))


def test_the_window_and_the_command_agree_on_the_cheng_slices(window, settle, empty, run, cli, data):
    window.state.open_dataset([data / "cheng"])
    settle(window)
    run()
    printed = json.loads(cli("evaluate", data / "cheng", "--recipe", "nlbp", "--json")[1])
    assert empty.results.page("Matrix").matrix.counts.tolist() == printed["confusion"]
    assert 0.76 < printed["accuracy"] < 0.82


def test_run_waits_for_a_cohort_that_is_still_being_written(
    window, settle, empty, cohort_folder, monkeypatch
):
    written = threading.Event()
    monkeypatch.setattr("core.datasets.synthetic.ensure_cohort", lambda: written.wait(60) and cohort_folder)
    window.state.open_cohort()
    empty.run()
    assert empty.recipe.run.text() == "Cancel"
    written.set()
    settle(window)
    assert empty.results.heading.text().startswith("Synthetic data")
    assert empty.results.page("Matrix").matrix.counts.sum() == len(window.state.dataset.value.cases)
    assert window.state.model.value.card.synthetic
    assert empty.recipe.run.text() == "Run"


def test_a_refused_data_set_does_not_set_off_the_run_that_waited(
    window, settle, evaluate, warnings, tmp_path
):
    window.state.open_dataset([tmp_path / "absent"])
    evaluate.run()
    settle(window)
    assert "absent" in warnings[0]
    assert window.state.run.value is None
    assert evaluate.recipe.run.text() == "Run"


def test_cancel_keeps_the_earlier_results(window, settle, evaluate, run, monkeypatch):
    earlier, stopped = run(), threading.Event()

    def endless(*_):
        try:
            while not stopped.wait(0.01):
                checkpoint()
        finally:
            stopped.set()

    monkeypatch.setattr(experiment, "evaluate", endless)
    evaluate.recipe.run.click()
    assert run() is earlier
    assert stopped.wait(60)


def test_counting_patients_lists_all_their_images(qtbot, evaluate, run):
    run()
    evaluate.results.level.pick("group")
    page = evaluate.results.page("Matrix")
    assert page.matrix.counts.sum() == 18
    click_cell(qtbot, page.matrix, 2, 2)
    assert len(page.cases.items) == 2 * page.matrix.counts[2, 2] > 0


def test_one_click_shows_the_papers_protocol_beside_the_grouped_one(window, settle, evaluate):
    evaluate.recipe.protocol.kinds.pick("paper")
    assert evaluate.recipe.summary.text() == PAPER_WARNING
    evaluate.recipe.beside.click()
    settle(window)
    page = evaluate.results.page("Paper")
    assert page.held.isVisible()
    assert page.held.heading.text() == "5 folds, by patient"
    assert page.paper.heading.text().startswith(PAPER_WARNING)
    assert window.state.model.value.card.heading == "5 folds, by patient"


def test_the_papers_protocol_is_labelled_on_every_page(evaluate, run):
    evaluate.recipe.protocol.kinds.pick("paper")
    run()
    for title in evaluate.results.run_pages:
        evaluate.results.show_page(title)
        assert evaluate.results.heading.isVisible()
        assert evaluate.results.heading.text().startswith(PAPER_WARNING)
    assert "paper's protocol" in evaluate.results.runs.currentText()
    assert evaluate.results.show_page("Model").heading.text().startswith(PAPER_WARNING)


def test_the_plots_are_drawn_and_ichi2_has_its_curve(qtbot, evaluate, use, run):
    use(evaluate.recipe.method.selectors.add, "IChi2")
    shown = run()
    curves = evaluate.results.show_page("Curves")
    qtbot.waitUntil(lambda: all(card.view.image for card in curves.cards), timeout=60_000)
    features = evaluate.results.show_page("Features")
    features.feature.setText(shown.columns[7])
    assert "most often" not in features.card.reading.text()
    features.plots.pick("error-curve")
    qtbot.waitUntil(lambda: features.card.view.image is not None, timeout=60_000)
    assert features.card.view.plot.title == "IChi2's error curve"


def test_scores_and_mistakes_are_those_of_the_matrix(evaluate, run):
    run()
    counts = evaluate.results.page("Matrix").matrix.counts
    table = evaluate.results.show_page("Scores").table
    assert table.text(4, 0) == "Sensitivity"
    assert table.text(4, 3).startswith(f"{counts[1, 1] / counts[1].sum():.1%}\t")
    assert len(evaluate.results.show_page("Mistakes").cases.items) == 36 - np.trace(counts) >= 4


def test_an_earlier_run_comes_back_with_its_model_and_settings(window, evaluate, run):
    results, first = evaluate.results, run()
    assert results.stale.isHidden()
    evaluate.recipe.method.classifier.kinds.pick("lda")
    assert results.stale.isVisible()
    assert run().recipe.classifier.name == "lda"
    results.runs.pick(results.runs.values[1])
    assert window.state.run.value is first
    assert window.state.model.value.recipe.classifier.name == "knn"
    results.restore.click()
    assert evaluate.recipe.method.classifier.kinds.value == "knn"
    assert results.stale.isHidden()


def test_a_class_too_small_for_the_folds_is_named(evaluate, run, warnings):
    evaluate.recipe.protocol.form.editors["folds"].setValue(7)
    assert run() is None
    assert "class 'coarse'" in warnings[0]


@pytest.mark.parametrize(("recipe", "shape"), [("nlbp", (9, 11)), ("ns-slt", (21, 4))])
def test_the_papers_table_is_one_click(evaluate, recipe, shape):
    evaluate.choose_recipe(recipe)
    evaluate.choose_grid()
    dialog = evaluate.findChild(CompareDialog)
    assert not dialog.start.isEnabled()
    dialog.paper.click()
    assert (len(dialog.rows.ticked()), len(dialog.columns.ticked())) == shape
    dialog.reject()


def test_a_comparison_is_ranked_exported_and_opened(qtbot, window, settle, evaluate, answer, use, tmp_path):
    evaluate.choose_grid()
    dialog = evaluate.findChild(CompareDialog)
    dialog.rows.boxes[1].click()
    next(box for box in dialog.columns.boxes if box.text() == "Naive Bayes").click()
    dialog.start.click()
    settle(window)
    page = evaluate.results.show_page("Compare")
    assert page.heat.isVisible()
    assert page.table.rowCount() == 4
    assert page.table.text(0, 5) == "best"

    path = answer(tmp_path / "grid.csv")
    use(page.export, "Table as CSV")
    saved = list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))
    assert [f"{float(row['accuracy']):.1%}" for row in saved] == [page.table.text(row, 2) for row in range(4)]

    page.form.pick(1)
    page.table.setCurrentCell(3, 0)
    qtbot.keyClick(page.table, Qt.Key.Key_Return)
    settle(window)
    assert evaluate.results.current == "Matrix"
    assert window.state.run.value is page.ranked[3].cell.run


def test_it_fits_a_small_screen_in_large_type(window, evaluate, run):
    run()
    window.large_type.set(True)
    try:
        for title in evaluate.results.makers:
            evaluate.results.show_page(title)
            assert evaluate.minimumSizeHint().width() <= 1366
            assert evaluate.minimumSizeHint().height() <= 640
    finally:
        window.large_type.set(False)
