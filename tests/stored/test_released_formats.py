"""Each folder here holds files as a release wrote them. They are never written again."""

from pathlib import Path

import numpy as np
import pytest

from core.evaluation.run import load_run
from core.evaluation.scores import score_run
from core.imaging.sample import Sample
from core.models.files import load_model
from core.recipes.files import load_recipe
from core.views.catalogue import VIEWS
from core.views.workspace import load_workspace
from gui.preferences import load_preferences
from tests.core.io.made_files import noise
from tests.core.models.verdicts import verdict_on

FIRST = Path(__file__).with_name("1")


def test_a_model_still_gives_its_prediction():
    verdict = verdict_on(load_model(FIRST / "model.cxmodel"), Sample(noise(7, (64, 64))))
    assert verdict.probabilities == pytest.approx([0.1247, 0.8753], abs=1e-3)


def test_a_run_keeps_its_results():
    run = load_run(FIRST / "run.cxrun")
    assert (run.heading, run.classes) == ("3 folds, by patient", ("coarse", "fine"))
    assert score_run(run).confusion == [[6, 0], [0, 6]]


def test_a_recipe_keeps_its_steps():
    recipe = load_recipe(FIRST / "recipe.toml")
    assert [each.name for each in recipe.selectors] == ["distinct", "correlation", "rfe"]
    assert (recipe.features[0].resample_mm, recipe.classifier.trees) == (1, 100)


@pytest.mark.parametrize(("version", "digest"), [("1", ""), ("2", "0badcafe")])
def test_a_workspace_keeps_its_outline_ruler_and_views(version, digest):
    workspace = load_workspace(FIRST.with_name(version) / "workspace.cortexture")
    (image,) = workspace.images
    assert image.digest == digest
    assert np.argwhere(image.mask.voxels)[[0, -1]].tolist() == [[0, 28, 28], [0, 35, 35]]
    assert image.rulers[0].length == 5
    assert [VIEWS.from_table(table).caption() for table in workspace.layout.views[:2]] == ["Slice", "LBP"]


def test_settings_are_kept(monkeypatch):
    monkeypatch.setattr("gui.preferences.preferences_path", lambda: FIRST / "window.settings")
    kept = load_preferences()
    assert (kept.recent, kept.hide_identity, kept.layout.fill_mask) == (["/study/a.png"], True, True)
