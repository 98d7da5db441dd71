import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from core.datasets.copies import join
from tests.core.io.made_files import noise, write_picture


@pytest.fixture
def audit(cli):
    def document(*arguments):
        status, output, _ = cli("audit", *arguments, "--json")
        assert status == 0
        return json.loads(output)

    return document


def test_planted_copies_are_found_across_classes_and_the_split(audit, cohort_folder, tmp_path):
    def save(number, name, change=lambda picture: picture):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        change(Image.open(cohort_folder / f"images/synthetic-{number:02}-1.png")).save(tmp_path / name)

    for number in range(1, 21):
        save(number, f"Training/{'ab'[number % 2]}/{number}.png")
    save(1, "Testing/b/exact.bmp", lambda picture: picture.convert("RGB"))
    save(2, "Testing/a/encoded.jpg")
    save(3, "Testing/b/resized.png", lambda picture: picture.resize((150, 170)))
    save(4, "Training/b/mirrored.jpg", ImageOps.mirror)
    save(25, "Testing/b/new.png")
    (tmp_path / "Testing/b/broken.png").write_text("no")
    found = audit(tmp_path)
    assert [found[key] for key in ("images", "distinct_images", "near_copies", "groups")] == [25, 24, 3, 21]
    assert found["heading"] == "copies kept together; patients unknown"
    assert [each["images"] for each in found["copy_sets"] if len(each["labels"]) > 1] == [
        ["Training/a/4.png", "Training/b/mirrored.jpg"]
    ]
    assert found["split"]["exact_copy_in_training"] == ["Testing/b/exact.bmp"]
    assert found["split"]["copy_in_training"] == [
        "Testing/a/encoded.jpg",
        "Testing/b/exact.bmp",
        "Testing/b/resized.png",
    ]
    assert len(found["left_out"]) == 1 and "broken.png" in found["left_out"][0]


def test_a_clean_set_gets_no_warning_and_neighbouring_slices_are_no_copies(audit, cli, cohort_folder):
    found = audit(cohort_folder)
    assert (found["warnings"], found["groups"], found["heading"]) == ([], 40, "by patient")
    assert found["classes"]["glioma"] == {"images": 40, "patients": 10, "groups": 10}
    assert "Synthetic data. 160 images, 160 distinct, 40 patients" in cli("audit", cohort_folder)[1]


def test_one_image_under_two_ids_joins_them_but_blank_ones_do_not(audit, tmp_path):
    for name, pixels in {"a": noise(0), "b": noise(0), "c": noise(1) * 0, "d": noise(1) * 0}.items():
        write_picture(tmp_path / f"{name}.png", pixels)
    (tmp_path / "labels.csv").write_text("image,patient,split\na,1,train\nb,2,train\nc,3,train\nd,4,test\n")
    found = audit(tmp_path)
    assert (found["groups"], found["blank"], found["copy_sets"][0]["patients"]) == (3, ["c", "d"], 2)
    assert found["split"]["group_in_training"] == found["split"]["copy_in_training"] == []


@pytest.mark.parametrize("telling", ["image size", "format", None])
def test_a_property_is_a_shortcut_only_where_it_follows_the_class(audit, tmp_path, telling):
    random = np.random.default_rng(0)
    for number in range(80):
        wide, bitmap = (
            number % 2 if telling == name else random.integers(2) for name in ("image size", "format")
        )
        write_picture(
            tmp_path / "ab"[number % 2] / f"{number}.{'bmp' if bitmap else 'png'}",
            noise(number, (40, 40 + wide)),
        )
    found = {each["name"] for each in audit(tmp_path)["shortcuts"] if each["predicts"]}
    assert found == ({telling, "all of them together"} if telling else set())


def test_yes_no_has_228_distinct_images(audit, data):
    found = audit(data / "yes-no")
    assert (found["images"], found["distinct_images"]) == (253, 228)


def test_sartajs_test_images_are_in_its_training_folder(audit, data):
    def content(path):
        with Image.open(path) as picture:
            return hash(picture.convert("L").tobytes())

    root = data / "sartaj"
    training = set(map(content, root.glob("Training/*/*")))
    leaked = {
        path.relative_to(root).as_posix() for path in root.glob("Testing/*/*") if content(path) in training
    }
    assert len(leaked) > 200 and set(audit(root, "--no-cache")["split"]["exact_copy_in_training"]) == leaked


@given(st.lists(st.tuples(st.integers(0, 19), st.integers(0, 19)), min_size=1))
def test_joining_gives_scipys_components(links):
    left, right = np.array(links).T
    sets = np.arange(20)
    join(sets, left, right)
    _, expected = connected_components(
        coo_array((np.ones(len(left)), (left, right)), (20, 20)), directed=False
    )
    assert np.array_equal(np.unique(sets, return_inverse=True)[1], expected)
