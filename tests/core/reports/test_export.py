import base64
import csv
import html
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from sklearn import metrics

from core.evaluation.comparison import BEST_OF_MANY, compare
from core.evaluation.protocols import Protocol
from core.evaluation.run import load_run
from core.evaluation.wording import PAPER_WARNING
from core.learning.catalogue import CLASSIFIERS
from core.recipes.files import load_recipe
from core.reports import export
from core.reports.scored import ScoredRun


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def words_of(svg):
    return " ".join(" ".join(ElementTree.fromstring(svg).itertext()).split())


@pytest.fixture(scope="module")
def folder(run, paper, tmp_path_factory):
    made = tmp_path_factory.mktemp("export")
    export.export_run(made, run, paper=paper)
    return made


@pytest.fixture(scope="module")
def page(folder):
    return (folder / "report.html").read_text(encoding="utf-8")


def test_the_files_are_those_that_commands_check_against_inputs(folder, run):
    assert {path for path in folder.rglob("*") if path.is_file()} == set(export.run_files(folder))
    assert np.array_equal(load_run(folder / "run.cxrun").probabilities, run.probabilities)
    assert Image.open(folder / "plots" / "roc-by-image.png").width == 1280


def test_the_scores_follow_from_the_predictions_by_scikit_learn(folder):
    predictions = rows_of(folder / "predictions.csv")
    truth, called = ([row[column] for row in predictions] for column in ("truth", "prediction"))
    scores = {
        row["metric"]: float(row["value"])
        for row in rows_of(folder / "scores.csv")
        if (row["by"], row["class"], row["protocol"]) == ("image", "", predictions[0]["protocol"])
    }
    assert len(predictions) == 72
    assert scores["accuracy"] == pytest.approx(metrics.accuracy_score(truth, called))
    assert scores["kappa"] == pytest.approx(metrics.cohen_kappa_score(truth, called))
    assert scores["f1"] == pytest.approx(metrics.f1_score(truth, called, average="macro"))
    assert scores["accuracy"] < 1


def test_selection_rates_count_the_splits(folder, run):
    rates = [float(row["share_of_splits"]) for row in rows_of(folder / "selection.csv")]
    assert rates == pytest.approx([np.mean([at in fit.selected for fit in run.fits]) for at in range(256)])


def test_the_report_stands_alone_and_holds_every_plot(folder, page, run):
    sources = re.findall(r'(?:src|href)="([^"]*)"', page)
    embedded = {base64.b64decode(each.removeprefix("data:image/svg+xml;base64,")) for each in sources}
    assert embedded == {path.read_bytes() for path in folder.glob("plots/*.svg")}
    assert f"<b>{np.mean(run.truth == run.predicted):.1%}</b>" in page


def test_the_report_names_no_file_and_no_patient(page):
    assert not re.search(r"ID-0|s0-\d|\.png", re.sub(r'src="[^"]*"', "", page))


def test_names_stay_text(folder, page):
    assert "<b>bold" not in page
    assert "&lt;b&gt;bold" in page
    assert "'=1+1" in {row["truth"] for row in rows_of(folder / "predictions.csv")}
    assert r"$\oops$" in words_of((folder / "plots" / "confusion-by-image.svg").read_bytes())


def test_the_reports_recipe_runs_again(page, run, tmp_path):
    (tmp_path / "again.toml").write_text(html.unescape(re.search("<pre>(.*)</pre>", page, re.S)[1]))
    assert load_recipe(tmp_path / "again.toml") == run.recipe


def test_every_figure_of_the_papers_protocol_says_so(paper, tmp_path):
    export.write_report(tmp_path / "paper.html", ScoredRun.of(paper))
    page = html.unescape((tmp_path / "paper.html").read_text(encoding="utf-8"))
    assert f'class="protocol warning">{PAPER_WARNING}' in page
    assert "No patient was on both sides" not in page
    assert all(PAPER_WARNING in caption for caption in re.findall("<caption>(.*)</caption>", page))
    drawings = re.findall(r'base64,([^"]*)"', page)
    assert len(drawings) == 10
    assert all(PAPER_WARNING in words_of(base64.b64decode(each)) for each in drawings)


def test_a_second_export_leaves_nothing_of_the_first(run, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "plot_bytes", lambda plot, file_format: b"drawn")
    export.export_run(tmp_path, run, paper=run)
    (tmp_path / "plots" / "mine.png").touch()
    export.export_run(tmp_path, replace(run, recipe=replace(run.recipe, selectors=())))
    names = {path.name for path in tmp_path.rglob("*")}
    assert "mine.png" in names
    assert not names & {"paper-protocol.cxrun", "protocols.png", "selection.svg"}


def test_a_comparison_tells_its_cells_apart_and_warns_of_the_best(dataset, tmp_path):
    classifiers = [CLASSIFIERS.from_text(text) for text in ("knn", "knn:neighbours=9", "naive-bayes")]
    comparison = compare(dataset, [load_recipe("nlbp")], classifiers, Protocol(folds=3), use_cache=False)
    export.export_comparison(tmp_path, comparison)
    assert {path for path in tmp_path.rglob("*") if path.is_file()} == set(export.comparison_files(tmp_path))
    rows = rows_of(tmp_path / "comparison.csv")
    accuracies = [float(row["accuracy"]) for row in rows]
    assert accuracies == sorted(accuracies, reverse=True)
    assert rows[0]["p_value"] == ""
    assert len({row["classifier"] for row in rows}) == 3
    assert BEST_OF_MANY in html.unescape((tmp_path / "comparison.html").read_text(encoding="utf-8"))
    assert "neighbours = 9" in words_of((tmp_path / "plots" / "comparison.svg").read_bytes())
