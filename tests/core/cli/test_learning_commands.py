import csv
import json

import pytest

from core.cli.app import COMMANDS
from core.models.files import load_model


@pytest.fixture
def study(tmp_path, write_study):
    return write_study(tmp_path / "study", classes=("glioma", "meningioma", "none"))


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(cli, capsys, command):
    with pytest.raises(SystemExit, match="0"):
        cli(command, "--help")
    assert capsys.readouterr().out.startswith(f"usage: cortexture {command}")


def test_evaluate_prints_one_document(cli, study):
    status, out, _ = cli("evaluate", study, "--recipe", "nlbp", "--folds", 3, "--json")
    result = json.loads(out)
    assert (status, result["protocol"], result["images"], result["groups"]) == (0, "grouped", 36, 18)
    assert result["classes"] == ["glioma", "meningioma", "none"]
    assert result["confusion"] == [[12, 0, 0], [0, 12, 0], [0, 0, 12]]
    assert (result["accuracy"], result["accuracy_ci"], result["balanced_accuracy"]) == (1, [1, 1], 1)


@pytest.mark.parametrize(
    ("options", "classes", "predictions"),
    [
        (["--tumour-or-none"], ["none", "tumour"], 36),
        (["--classes", "glioma,none"], ["glioma", "none"], 24),
        (["--rename", "glioma=mass", "--rename", "meningioma=mass"], ["mass", "none"], 36),
        (["--two-stage", "--balance", "--repeats", 2], ["glioma", "meningioma", "none"], 72),
        (["--protocol", "table", "--column", "age"], ["glioma", "meningioma", "none"], 36),
        (["--protocol", "hold-out", "--test-fraction", 0.5], ["glioma", "meningioma", "none"], 18),
    ],
)
def test_options_reach_the_run(cli, study, options, classes, predictions):
    result = json.loads(cli("evaluate", study, "--recipe", "nlbp", "--json", *options)[1])
    assert (result["classes"], result["predictions"]) == (classes, predictions)


@pytest.mark.parametrize(
    ("options", "ending"),
    [
        ([], "10% of images held out"),
        (["--folds", 3], "3 folds by image"),
        (["--test-fraction", 0.5], "50% of images held out"),
    ],
)
def test_the_papers_split_can_be_resized(cli, study, options, ending):
    light = ["--recipe", "radiomics", "--set", "lbp", "--selector", "none", "--classifier", "knn"]
    result = json.loads(cli("evaluate", study, *light, "--protocol", "paper", "--json", *options)[1])
    assert result["heading"].startswith("Paper's protocol")
    assert result["heading"].endswith(ending)


def test_the_papers_protocol_is_labelled_beside_the_grouped_one(cli, study):
    out = cli("evaluate", study, "--recipe", "nlbp", "--beside-paper")[1]
    assert out.index("5 folds, by patient") < out.index("Paper's protocol (our reading), leaks included")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--recipe", "nlpb"], "did you mean 'nlbp'"),
        (["--recipe", "nlbp", "--classifier", "knn:neighbors=3"], "did you mean 'neighbours'"),
        (["--recipe", "nlbp", "--folds", 7], "glioma"),
        (["--recipe", "nlbp", "--folds", 1], "folds"),
        (["--recipe", "nlbp", "--classes", "glioma"], "only the class 'glioma'"),
        (["--recipe", "nlbp", "--column", "weight"], "weight"),
        (["--recipe", "nlbp", "--protocol", "given"], "no training and test parts"),
        ([], "--recipe"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(cli, study, options, cause):
    status, out, err = cli("evaluate", study, "--json", *options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_recipe_that_needs_masks_says_so(cli, study):
    table = study / "labels.csv"
    table.write_text(table.read_text().replace("mask,", "").replace("lesion.png,", ""))
    status, _, err = cli("evaluate", study, "--recipe", "radiomics")
    assert status == 2
    assert "s0-0-0-0.png: has no mask" in err


def test_features_writes_a_row_a_case(cli, study, tmp_path):
    assert cli("features", study, "--set", "radiomics", "-o", tmp_path / "x.csv")[0] == 0
    header, *rows = csv.reader((tmp_path / "x.csv").read_text().splitlines())
    assert (len(header), len(rows), header[0], rows[0][0]) == (103, 36, "image", "s0-0-0-0.png")
    assert float(rows[0][header.index("shape2D_PixelSurface")]) == 32 * 32


@pytest.mark.parametrize("victim", ["labels.csv", "lesion.png", "s0-0-0-0.png"])
def test_no_input_is_overwritten(cli, study, victim):
    before = (study / victim).read_bytes()
    assert cli("features", study, "--set", "lbp", "-o", study / victim)[0] == 2
    assert (study / victim).read_bytes() == before


def test_compare_scores_every_cell_on_the_same_folds(cli, study):
    options = ["--vary", "variant=classic,alpha-0", "--classifier", "knn", "naive-bayes", "--json"]
    result = json.loads(cli("compare", study, "--recipe", "nlbp", *options)[1])
    assert [(cell["recipe"], cell["classifier"]) for cell in result["cells"]] == [
        (f"nlbp: {variant}", classifier)
        for variant in ("classic", "alpha-0")
        for classifier in ("knn", "naive-bayes")
    ]
    assert [cell["p_value"] for cell in result["cells"]].count(None) == 1
    assert "optimistic" in result["caution"]


def test_train_saves_a_model_with_its_card(cli, study, tmp_path):
    assert cli("train", study, "--recipe", "nlbp", "-o", tmp_path / "m.cxmodel")[0] == 0
    card = load_model(tmp_path / "m.cxmodel").card
    assert (card.images, card.groups, card.heading) == (36, 18, "5 folds, by patient")
