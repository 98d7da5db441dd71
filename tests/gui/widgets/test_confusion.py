import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from gui.widgets.confusion import ConfusionMatrix


@pytest.fixture
def matrix(qtbot):
    made = ConfusionMatrix()
    qtbot.addWidget(made)
    made.set_counts(["glioma", "no tumour at all"], [[1500, 500], [0, 0]])
    made.resize(400, 260)
    made.show()
    return made


def test_rates_are_shares_of_the_true_class(matrix):
    assert matrix.cell_text(0, 0) == "1,500"
    matrix.set_rates(True)
    assert [matrix.cell_text(*cell) for cell in np.ndindex(2, 2)] == ["75.0%", "25.0%", "0.0%", "0.0%"]
    assert matrix.describe(0, 1) == "glioma called no tumour at all: 500 of 2,000 (25.0%)"


def test_cells_are_chosen_by_mouse_and_by_keyboard(qtbot, matrix):
    chosen = []
    matrix.chosen.connect(lambda *cell: chosen.append(cell))
    qtbot.mouseClick(matrix, Qt.MouseButton.LeftButton, pos=QPoint(2, 2))
    qtbot.mouseClick(matrix, Qt.MouseButton.LeftButton, pos=matrix.cell_rect(0, 1).center().toPoint())
    for key in Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Left:
        qtbot.keyClick(matrix, key)
    assert chosen == [(0, 1), (1, 1), (1, 1), (1, 0)]


@pytest.mark.parametrize("count", [2, 50])
def test_the_shade_follows_the_row(matrix, count):
    counts = np.zeros((count, count), int)
    counts[0, 1] = 7
    matrix.set_counts([f"class {number}" for number in range(count)], counts)
    matrix.resize(600, 600)
    image = matrix.grab().toImage()

    def shade(*cell):
        return image.pixel(matrix.cell_rect(*cell).topLeft().toPoint() + QPoint(5, 5))

    assert shade(0, 1) != shade(1, 0) == shade(0, 0)
