import csv
import shutil

import numpy as np

from core.datasets.loading import load_sample
from tests.core.models.verdicts import verdict_on


def test_a_run_reopens_in_another_window_and_runs_again(
    evaluate, run, answer, use, new_window, settle, tmp_path
):
    evaluate.recipe.method.classifier.kinds.pick("lda")
    evaluate.recipe.protocol.kinds.pick("hold-out")
    saved = run()
    path = answer(tmp_path / "kept.cxrun")
    use(evaluate.results.export, "The run")

    later = new_window()
    later.show_workspace("Evaluate", lambda workspace: workspace.open_file(path))
    settle(later)
    reopened = later.workspace("Evaluate")
    assert np.array_equal(*(each.results.page("Matrix").matrix.counts for each in (evaluate, reopened)))
    assert reopened.recipe.method.classifier.kinds.value == "lda"
    assert reopened.recipe.protocol.kinds.value == "hold-out"
    assert reopened.results.stale.isHidden()
    reopened.run()
    settle(later)
    assert np.allclose(later.state.run.value.probabilities, saved.probabilities)


def test_a_run_reopens_when_its_images_are_gone(
    window, settle, empty, study, run, answer, use, warnings, tmp_path
):
    window.state.open_dataset([shutil.copytree(study, tmp_path / "moved")])
    settle(window)
    saved = run()
    answer(tmp_path / "kept.cxrun")
    use(empty.results.export, "The run")
    shutil.rmtree(tmp_path / "moved")
    empty.filing.open_run()
    settle(window)
    assert window.state.run.value is not saved
    assert np.array_equal(window.state.run.value.probabilities, saved.probabilities)
    assert not warnings


def test_the_runs_model_gives_held_out_answers_and_survives_its_file(
    window, settle, evaluate, run, answer, tmp_path
):
    shown = run()
    path = answer(tmp_path / "mine.cxmodel")
    evaluate.results.show_page("Model").save.click()
    settle(window)
    window.state.model.set(None)
    evaluate.open_file(path)
    settle(window)
    assert evaluate.results.show_page("Model").title.text() == "nlbp"
    sample = load_sample(shown.case(0), shown.dataset.reading, volumes_allowed=False)
    verdict = verdict_on(window.state.model.value, sample)
    assert verdict.held_out
    assert np.allclose(verdict.probabilities, shown.probabilities[0])


def test_a_broken_file_is_named_and_the_results_stay(window, settle, evaluate, run, warnings, tmp_path):
    shown = run()
    for name in "broken.cxrun", "broken.cxmodel":
        (tmp_path / name).write_text("not a zip")
        evaluate.open_file(tmp_path / name)
        settle(window)
        assert name in warnings[-1]
    assert window.state.run.value is shown
    assert window.state.model.value.values is shown.values


def test_the_report_the_tables_and_a_plot_are_exported(evaluate, run, answer, use, tmp_path):
    run()
    export, matrix = evaluate.results.export, evaluate.results.page("Matrix")
    report = answer(tmp_path / "report.html")
    use(export, "Report")
    assert matrix.figures["accuracy"].value.text() in report.read_text(encoding="utf-8")
    assert "Audit of the data" in report.read_text(encoding="utf-8")
    for entry, rows in ("Predictions", 36), ("Selection", 256), ("Scores", 66):
        table = answer(tmp_path / f"{entry}.csv")
        use(export, entry)
        assert len(list(csv.DictReader(table.read_text(encoding="utf-8").splitlines()))) == rows
    picture = answer(tmp_path / "matrix.png")
    use(matrix.save, "As PNG")
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_an_export_writes_over_no_input_and_no_earlier_export(
    evaluate, run, study, answer, use, warnings, tmp_path
):
    run()
    table = answer(study / "labels.csv")
    before = table.read_bytes()
    use(evaluate.results.export, "Predictions")
    assert "never overwritten" in warnings[0]
    assert table.read_bytes() == before

    (answer(tmp_path) / "nlbp").mkdir()
    use(evaluate.results.export, "All of these")
    assert not list((tmp_path / "nlbp").iterdir())
    assert (tmp_path / "nlbp-2" / "report.html").is_file()
