import zipfile
from dataclasses import replace

import msgspec
import numpy as np
import pytest

from core.base.errors import UserError
from core.datasets.copies import signature
from core.datasets.loading import load_sample
from core.datasets.opening import open_dataset
from core.evaluation.protocols import Protocol
from core.evaluation.run import Fit
from core.evaluation.running import evaluate
from core.learning.catalogue import CLASSIFIERS, SELECTORS
from core.models.files import load_model, save_model
from core.models.training import model_of
from core.recipes.files import load_recipe
from tests.core.models.verdicts import verdict_on


def samples(dataset):
    return [load_sample(case, dataset.reading, volumes_allowed=False) for case in dataset.cases]


@pytest.fixture(scope="module")
def run(tmp_path_factory, write_study):
    recipe = replace(
        load_recipe("nlbp"),
        selectors=(SELECTORS.from_text("anova:keep=20"),),
        classifier=CLASSIFIERS.from_text("ls-svm"),
    )
    dataset = open_dataset([write_study(tmp_path_factory.mktemp("study"))])
    return evaluate(dataset, recipe, Protocol(folds=3, repeats=2), use_cache=False)


@pytest.fixture(scope="module")
def unseen(tmp_path_factory, write_study):
    return samples(open_dataset([write_study(tmp_path_factory.mktemp("new"), patients=1, seed=5)]))


def test_a_slice_that_it_learned_from_gets_its_held_out_prediction(run):
    model, known = model_of(run), samples(run.dataset)
    for prediction, case in enumerate(run.tested[: len(known)]):
        verdict = verdict_on(model, known[case])
        assert verdict.held_out
        np.testing.assert_allclose(verdict.probabilities, run.probabilities[prediction], atol=1e-6)


def test_a_mirrored_copy_is_held_out_too(run):
    sample = samples(run.dataset)[0]
    assert verdict_on(model_of(run), replace(sample, image=sample.image[:, ::-1])).held_out


def test_a_saved_model_gives_the_same_verdicts(run, unseen, tmp_path):
    model = model_of(run)
    save_model(tmp_path / "model", model)
    loaded = load_model(tmp_path / "model")
    before, after = ([verdict_on(each, sample) for sample in unseen] for each in (model, loaded))
    assert [(verdict.probabilities.argmax(), verdict.held_out) for verdict in after] == [(0, False)] * 2 + [
        (1, False)
    ] * 2
    np.testing.assert_allclose(
        [each.probabilities for each in after], [each.probabilities for each in before]
    )
    assert loaded.card == msgspec.structs.replace(model.card, data="")


def test_the_file_names_no_patient_file_or_module(run, tmp_path):
    save_model(tmp_path / "model", model_of(run))
    document = zipfile.ZipFile(tmp_path / "model").read("document.json").decode()
    assert [word for word in ("ID-0", ".png", run.dataset.name, "sklearn", "core.") if word in document] == []


def test_variants_of_one_image_get_a_row_each(run, unseen):
    model = model_of(run)
    rows, mark = np.array([model.features_of(sample) for sample in unseen]), signature(unseen[0].image)
    one_by_one = [model.classify_values(row, mark).probabilities for row in rows]
    np.testing.assert_allclose(model.classify_values(rows, mark).probabilities, one_by_one)


def test_the_card_knows_the_kinds_of_image_unless_they_are_gone(run):
    assert model_of(run).card.image_kinds
    cases = tuple(replace(case, image=case.image.with_name("gone.png")) for case in run.dataset.cases)
    assert model_of(replace(run, dataset=replace(run.dataset, cases=cases))).card.image_kinds == ()


def test_a_file_that_refers_to_absent_features_is_refused(run, tmp_path):
    save_model(tmp_path / "model", replace(model_of(run), fit=Fit([256], {})))
    with pytest.raises(UserError, match="model: is damaged"):
        load_model(tmp_path / "model")
