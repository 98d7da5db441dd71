from dataclasses import replace

import pytest

from core.datasets.opening import open_dataset
from core.evaluation.protocols import Protocol
from core.evaluation.running import evaluate
from core.learning.catalogue import SELECTORS
from core.recipes.files import load_recipe


@pytest.fixture(scope="package")
def dataset(write_study, tmp_path_factory):
    """Its class names would be markup, a formula and mathematics. One patient has the wrong label."""
    folder = write_study(tmp_path_factory.mktemp("reports") / "study", ("<b>bold</b>", "=1+1", r"$\oops$"))
    table = folder / "labels.csv"
    table.write_text(table.read_text().replace("<b>bold</b>,ID-0-0-0", "=1+1,ID-0-0-0"))
    return open_dataset([folder])


@pytest.fixture(scope="package")
def recipe():
    return replace(load_recipe("nlbp"), selectors=(SELECTORS.from_text("ichi2:fewest=2,most=30"),))


@pytest.fixture(scope="package")
def run(dataset, recipe):
    return evaluate(dataset, recipe, Protocol(folds=3, repeats=2, seed=4), use_cache=False)


@pytest.fixture(scope="package")
def paper(dataset, recipe):
    return evaluate(dataset, recipe, Protocol(kind="paper"), use_cache=False)
