from typing import Annotated, Literal

import pytest
from msgspec import Meta

from core.base.errors import UserError
from core.base.settings import Settings, changed, options_of, parse_settings
from core.features.catalogue import FEATURE_SETS
from core.learning.catalogue import CLASSIFIERS, SELECTORS
from core.views.catalogue import VIEWS

CATALOGUES = [FEATURE_SETS, SELECTORS, CLASSIFIERS, VIEWS]


class Example(Settings, frozen=True):
    window_size: Annotated[int, Meta(ge=3, le=9, description="Wide.")] = 5
    mode: Literal["mean", "median"] = "mean"
    sizes: tuple[int, ...] = ()


def test_values_may_come_as_text():
    assert parse_settings(Example, {"window_size": "7", "sizes": "1+2"}) == Example(7, "mean", (1, 2))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"window_sise": 3}, "'window_sise'; did you mean 'window_size'"),
        ({"mode": "medain"}, "did you mean 'median'"),
        ({"window_size": 11}, "<= 9 for `window_size`"),
    ],
)
def test_a_mistake_names_its_key(values, message):
    with pytest.raises(UserError, match=message):
        changed(Example(), **values)


def test_options_describe_a_field():
    option = options_of(Example)[0]
    assert (option.title, option.description, option.default, option.kind.le) == (
        "Window size",
        "Wide.",
        5,
        9,
    )


@pytest.mark.parametrize("catalogue", CATALOGUES, ids=lambda each: each.noun)
def test_every_declaration_survives_its_table(catalogue):
    declarations = [declared() for declared in catalogue]
    assert declarations
    assert [catalogue.from_table(each.to_table()) for each in declarations] == declarations


def test_the_command_line_form():
    assert CLASSIFIERS.from_text("KNN:neighbours=3, metric=manhattan") == CLASSIFIERS["knn"](
        neighbours=3, metric="manhattan"
    )


def test_choices_keep_the_order_in_which_they_were_declared():
    from core.base.settings import options_of
    from core.datasets.dataset import Reading

    assert options_of(Reading)[0].kind.values == ("auto", "middle", "largest", "every", "3d")
