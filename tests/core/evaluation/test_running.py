import zipfile
from dataclasses import replace

import numpy as np
import pytest

from core.datasets.opening import open_dataset
from core.evaluation.cohort import gather, with_outside_test
from core.evaluation.protocols import Protocol
from core.evaluation.run import load_run, save_run
from core.evaluation.running import evaluate, evaluate_cohort
from core.evaluation.scores import predictions_of, score_run
from core.learning.catalogue import CLASSIFIERS, SELECTORS
from core.recipes.files import load_recipe, recipe_names


def accuracy(run):
    return np.mean(run.truth == run.predicted)


@pytest.fixture(scope="module")
def lesions(cohort_folder):
    dataset = open_dataset([cohort_folder])
    return replace(dataset, cases=tuple(case for case in dataset.cases if case.label != "none"))


def dealt_at_random(cohort, seed):
    """Two equal classes by patient, which nothing in the images can tell apart."""
    groups = cohort.grouping.ids
    sides = np.random.default_rng(seed).permutation(groups.max() + 1) % 2
    return replace(cohort, classes=("heads", "tails"), labels=sides[groups])


@pytest.mark.parametrize("name", recipe_names())
def test_every_recipe_scores_at_chance_on_labels_dealt_by_patient(lesions, name):
    recipe = load_recipe(name)
    cohort = gather(lesions, recipe.features, recipe.classes, use_cache=False)
    runs = [evaluate_cohort(dealt_at_random(cohort, seed), recipe, Protocol(folds=3)) for seed in range(6)]
    # Folds of few patients err below chance, since what one fold lacks the others have in excess.
    assert 0.33 < np.mean([accuracy(run) for run in runs]) < 0.6


def test_the_lbp_papers_protocol_finds_skill_in_random_labels(lesions):
    recipe = load_recipe("nlbp")
    cohort = gather(lesions, recipe.features, recipe.classes, use_cache=False)
    run = evaluate_cohort(dealt_at_random(cohort, 0), recipe, Protocol("paper"))
    assert accuracy(run) > 0.8
    assert "Paper's protocol" in run.heading
    assert "by patient" not in run.heading


@pytest.mark.parametrize(("kind", "leaks"), [("grouped", False), ("hold-out", False), ("paper", True)])
def test_no_scaler_selector_or_tuner_sees_a_test_row(tmp_path, write_study, kind, leaks):
    """Spoiling all the test rows but one must leave that one's answer, and every choice, as they were."""
    recipe = replace(
        load_recipe("pfp-hog"),
        features=load_recipe("nlbp").features,
        selectors=(
            SELECTORS.from_text("anova:keep=40"),
            SELECTORS.from_text("ichi2:fewest=2,most=30,folds=3"),
        ),
        classifier=CLASSIFIERS.from_text("ls-svm"),
    )
    cohort = gather(
        open_dataset([write_study(tmp_path, patients=10)]), recipe.features, recipe.classes, use_cache=False
    )
    clean = evaluate_cohort(cohort, recipe, Protocol(kind))

    spoiled_rows = clean.tested[clean.split_numbers == 0][1:]
    values = clean.values.copy()
    values[spoiled_rows] = np.random.default_rng(0).random(values[spoiled_rows].shape) * 1e4
    spoiled_table = replace(cohort.table, blocks={recipe.features[0]: values})
    spoiled = evaluate_cohort(replace(cohort, table=spoiled_table), recipe, Protocol(kind))

    untouched = spoiled.fits[0] == clean.fits[0] and np.array_equal(
        spoiled.probabilities[0], clean.probabilities[0]
    )
    assert untouched != leaks


@pytest.mark.parametrize(("outlined", "region"), [("coarse", "segmented"), ("coarse fine", "auto")])
def test_having_a_mask_does_not_give_the_class_away(tmp_path, write_study, outlined, region):
    dataset, recipe = open_dataset([write_study(tmp_path, patients=3, slices=1)]), load_recipe("mmtf-lssvm")
    cases = [case if case.label in outlined else replace(case, mask=None) for case in dataset.cases]
    run = evaluate(replace(dataset, cases=tuple(cases)), recipe, Protocol(folds=3))
    bare = evaluate(
        replace(dataset, cases=tuple(replace(case, mask=None) for case in cases)), recipe, Protocol(folds=3)
    )
    assert run.recipe.features[0].region == region
    assert np.array_equal(run.values, bare.values) == bool(run.notes) == (region == "segmented")


def test_the_seed_decides_the_result_and_the_threads_do_not(lesions, monkeypatch):
    recipe = replace(load_recipe("nlbp"), classifier=CLASSIFIERS.from_text("random-forest"))

    def probabilities(threads, seed):
        monkeypatch.setenv("CORTEXTURE_THREADS", threads)
        return evaluate(lesions, recipe, Protocol(folds=3, seed=seed)).probabilities.tobytes()

    assert probabilities("1", 0) == probabilities("4", 0) != probabilities("4", 1)


def test_an_outside_test_set_keeps_its_copies_out_of_training(tmp_path, write_study):
    training, outside = write_study(tmp_path / "a"), write_study(tmp_path / "b", patients=2, seed=1)
    (outside / "s1-0-0-0.png").write_bytes((training / "s0-0-3-1.png").read_bytes())
    dataset = with_outside_test(open_dataset([training]), open_dataset([outside]))
    run = evaluate(dataset, load_recipe("nlbp"), Protocol("given"))
    assert {run.case(row).image.parent for row in range(len(run.tested))} == {outside}
    assert "2 of its training images were not used" in run.notes[0]


def test_a_patient_with_two_classes_counts_once_for_each(tmp_path, write_study):
    run = evaluate(open_dataset([write_study(tmp_path)]), load_recipe("nlbp"), Protocol(folds=3))
    assert len(predictions_of(run, "group").truth) == 12
    assert len(predictions_of(replace(run, groups=run.groups % 6), "group").truth) == 12


def test_a_saved_run_reopens_whole_and_names_no_patient(tmp_path, write_study):
    run = evaluate(open_dataset([write_study(tmp_path / "a")]), load_recipe("pfp-hog"), Protocol(folds=3))
    save_run(tmp_path / "run", run)
    again = load_run(tmp_path / "run")
    assert (again.recipe, again.heading, again.fits, score_run(again)) == (
        run.recipe,
        run.heading,
        run.fits,
        score_run(run),
    )
    assert [case.image for case in again.dataset.cases] == [case.image for case in run.dataset.cases]
    assert run.dataset.cases[0].patient.encode() not in zipfile.ZipFile(tmp_path / "run").read(
        "document.json"
    )


def test_nlbp_on_cheng_lands_where_an_independent_trial_did(data):
    run = evaluate(open_dataset([data / "cheng"]), load_recipe("nlbp"), Protocol(), use_cache=False)
    assert accuracy(run) == pytest.approx(0.792, abs=0.025)
    assert run.heading == "5 folds, by patient"
