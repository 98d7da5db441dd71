from PySide6.QtCore import Qt

from core.features.catalogue import FEATURE_SETS
from core.learning.catalogue import CLASSIFIERS, SELECTORS
from core.recipes.files import load_recipe, recipe_names


def rename(qtbot, page, name, new):
    line = page.rows[name][1]
    line.setText(new)
    qtbot.keyClick(line, Qt.Key.Key_Return)


def test_every_recipe_and_every_declared_step_can_be_chosen(empty, use):
    method, recipe = empty.recipe.method, empty.experiment.recipe
    for name in recipe_names():
        method.recipes.pick(name)
        assert recipe.value == load_recipe(name)
    method.recipes.pick("nlbp")
    use(method.selectors.add, "ANOVA")
    for catalogue, editor, step in (
        (FEATURE_SETS, method.features.editors[0], lambda: recipe.value.features[0]),
        (SELECTORS, method.selectors.editors[0], lambda: recipe.value.selectors[0]),
        (CLASSIFIERS, method.classifier, lambda: recipe.value.classifier),
    ):
        for declared in catalogue:
            editor.kinds.pick(declared.name)
            assert type(step()) is declared
            assert tuple(editor.form.editors) == declared.__struct_fields__


def test_an_edited_recipe_does_not_pass_for_the_papers(empty):
    method = empty.recipe.method
    method.classifier.form.editors["neighbours"].setValue(3)
    assert method.recipes.currentText() == "nlbp (edited)"
    assert method.description.isHidden()
    method.classifier.form.editors["neighbours"].setValue(1)
    assert empty.experiment.recipe.value == load_recipe("nlbp")


def test_a_recipe_is_saved_and_loaded_again(empty, answer, use, tmp_path):
    method = empty.recipe.method
    use(method.features.add, "PFP-HOG")
    use(method.selectors.add, "Drop duplicates")
    use(method.selectors.add, "ANOVA")
    method.selectors.editors[1].form.editors["keep"].setValue(12)
    method.selectors.removers[0].click()
    path = answer(tmp_path / "mine.toml")
    use(method.file, "Save")
    saved = load_recipe(path)
    assert [each.name for each in saved.features] == ["lbp", "pfp-hog"]
    assert saved.selectors == (SELECTORS.from_text("anova:keep=12"),)

    method.recipes.pick("radiomics")
    use(method.file, "Load")
    assert empty.experiment.recipe.value == saved
    assert method.recipes.currentText() == "mine"


def test_a_misspelt_key_is_named_and_the_recipe_stays(empty, answer, use, warnings, tmp_path):
    answer(tmp_path / "typo.toml").write_text('clasifier = "knn"')
    use(empty.recipe.method.file, "Load")
    assert "typo.toml" in warnings[0]
    assert "clasifier" in warnings[0]
    assert empty.experiment.recipe.value == load_recipe("nlbp")


def test_a_refused_entry_stops_the_run(qtbot, evaluate, run, warnings):
    evaluate.choose_recipe("pfp-hog")
    editor = evaluate.recipe.method.features.editors[0]
    editor.unfold.click()
    editor.form.editors["sizes"].setText("big")
    qtbot.keyClick(editor.form.editors["sizes"], Qt.Key.Key_Return)
    assert run() is None
    assert "sizes" in warnings[0]


def test_a_number_that_is_still_being_typed_counts(qtbot, window, settle, evaluate):
    box = evaluate.recipe.method.classifier.form.editors["neighbours"]
    box.setFocus()
    qtbot.waitUntil(box.hasFocus)
    box.selectAll()
    qtbot.keyClicks(box, "3")
    window.menus.find_action("Run the recipe").trigger()
    settle(window)
    assert window.state.run.value.recipe.classifier.neighbours == 3


def test_a_column_of_the_table_joins_or_replaces_the_features(evaluate, run, warnings):
    method = evaluate.recipe.method
    assert method.features.removers[0].isHidden()
    method.columns["age"].click()
    assert len(run().columns) == 257
    method.features.removers[0].click()
    assert run().columns == ("table_age",)
    method.columns["age"].click()
    assert method.columns["age"].isChecked()
    assert "feature set" in warnings[0]


def test_classes_are_left_out_renamed_and_merged(qtbot, evaluate, run):
    page = evaluate.recipe.classes
    page.rows["none"][0].click()
    assert run().classes == ("coarse", "fine")
    page.rows["none"][0].click()
    rename(qtbot, page, "coarse", "lesion")
    rename(qtbot, page, "fine", "lesion")
    assert page.outcome.text() == "lesion: 24\nnone: 12"
    assert run().classes == ("lesion", "none")

    page.rows["fine"][0].click()
    assert page.outcome.text() == "lesion: 12\nnone: 12"
    evaluate.choose_recipe("radiomics")
    assert page.outcome.text() == "lesion: 12\nnone: 12"


def test_two_stages_need_the_tumour_free_class(qtbot, evaluate, run):
    page = evaluate.recipe.classes
    rename(qtbot, page, "none", "clear")
    page.form.editors["two_stage"].click()
    assert "tumour-free" in page.problem.text()
    page.negative.pick("clear")
    assert page.problem.isHidden()
    run()
    assert "two stages" in evaluate.results.source.text()


def test_a_choice_made_for_other_data_is_refused_not_ignored(
    window, settle, evaluate, write_study, run, tmp_path
):
    page = evaluate.recipe.classes
    page.rows["none"][0].click()
    window.state.open_dataset([write_study(tmp_path / "other", ("a", "b"))])
    settle(window)
    assert "coarse" in page.problem.text()
    assert run() is None
    page.reset.click()
    assert run().classes == ("a", "b")


def test_repeats_do_not_act_unseen_under_another_protocol(empty):
    page = empty.recipe.protocol
    page.form.editors["repeats"].setValue(4)
    page.form.editors["seed"].setValue(9)
    page.kinds.pick("leave-one-out")
    assert (empty.experiment.protocol.value.repeats, empty.experiment.protocol.value.seed) == (1, 9)
