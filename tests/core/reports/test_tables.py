import csv

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from core.reports.tables import write_csv, write_numbers

TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\0")) | st.sampled_from(
    ["=A1", "-x", "@y", "+z"]
)


def read(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream))


@given(text=TEXTS, number=st.floats(allow_nan=False))
def test_text_comes_back_as_text_and_numbers_as_numbers(tmp_path_factory, text, number):
    path = tmp_path_factory.getbasetemp() / "table.csv"
    write_csv(path, ["text", "number"], [[text, number]])
    _, (written, digits) = read(path)
    assert written in (text, f"'{text}")
    assert not written.startswith(("=", "+", "-", "@"))
    assert float(digits) == number


@given(name=TEXTS, values=arrays(float, (2, 3), elements=st.floats(allow_nan=False, allow_infinity=False)))
def test_features_come_back_exactly(tmp_path_factory, name, values):
    path = tmp_path_factory.getbasetemp() / "numbers.csv"
    write_numbers(path, ["image", "a", "b", "c"], [name, "other"], values)
    _, *rows = read(path)
    assert rows[0][0] in (name, f"'{name}")
    assert np.array_equal(np.array([row[1:] for row in rows], float), values)
