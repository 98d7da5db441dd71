import pytest

from gui.opinion.panel import TITLE


@pytest.fixture
def panel(window):
    return window.read.panels[TITLE]
