import pytest

from core.base.errors import UserError
from core.recipes.classes import Classes
from core.recipes.files import load_recipe, recipe_names, save_recipe
from core.recipes.varying import variations

LABELS = ["Glioma", "glioma", "meningioma", "no_tumor"]


@pytest.mark.parametrize("name", recipe_names())
def test_a_recipe_survives_saving(tmp_path, name):
    save_recipe(tmp_path / "mine.toml", load_recipe(name))
    assert load_recipe(tmp_path / "mine.toml") == load_recipe(name)


def test_a_recipe_as_typed_in_notepad(tmp_path):
    path = tmp_path / "short.toml"
    path.write_bytes(b'\xef\xbb\xbfclassifier = "SVM"\r\n\r\n[features]\r\nname = "lbp"\r\n')
    recipe = load_recipe(path)
    assert (recipe.name, recipe.classifier.name, recipe.features[0].name) == ("short", "svm", "lbp")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('clasifier = "knn"', "'clasifier'; did you mean 'classifier'"),
        (
            'classifier = "knn"\n[features]\nname = "lbp"\nvarient = "classic"',
            "feature set lbp: unknown setting 'varient'",
        ),
        ('classifier = "knn"\n[features]\nname = "lpb"', "unknown feature set 'lpb'"),
        (
            'classifier = "knn"\n[features]\nname = "lbp"\n[paper]\nfold = 3',
            r"\[paper\]: unknown setting 'fold'",
        ),
        ('classifier = "knn"', "needs 'features'"),
        ("version = 2", "newer Cortexture"),
        ("[features", "is not TOML"),
    ],
)
def test_a_mistake_names_the_file_and_key(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(UserError, match=f"bad.toml: .*{message}"):
        load_recipe(tmp_path / "bad.toml")


@pytest.mark.parametrize(("name", "shape"), [("nlbp", (9, 11)), ("ns-slt", (3 * 7, 4))])
def test_the_grids_have_the_papers_shapes(name, shape):
    recipe = load_recipe(name)
    rows = variations(recipe, recipe.grid.vary)
    assert (len({row.features for row in rows}), len(set(recipe.grid.classifiers))) == shape


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        (Classes(), ["Glioma", "Glioma", "meningioma", "no_tumor"]),
        (Classes(keep=("GLIOMA", "meningioma")), ["Glioma", "Glioma", "meningioma", None]),
        (Classes(rename=("glioma=mass", "meningioma = mass")), ["mass", "mass", "mass", "no_tumor"]),
        (Classes(tumour_or_none=True), ["tumour", "tumour", "tumour", "none"]),
        (Classes(tumour_or_none=True, negative="meningioma"), ["tumour", "tumour", "none", "tumour"]),
    ],
)
def test_choosing_and_merging_classes(choice, expected):
    assert list(map(choice.mapping(LABELS).get, LABELS)) == expected


def test_the_tumour_free_class_is_never_guessed():
    with pytest.raises(UserError, match="which of a, b is the tumour-free class"):
        Classes(tumour_or_none=True).mapping("ab")
