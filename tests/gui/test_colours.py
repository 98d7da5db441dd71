from itertools import combinations

import numpy as np
import pytest
from skimage.color import deltaE_ciede2000, rgb2lab

from core.views.colours import label_colour
from gui.theme import DARK, LIGHT

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
EYES = {
    "usual": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
LABELS = [label_colour(label) for label in range(1, 8)]


def linear(colour):
    return (np.array(list(bytes.fromhex(colour[1:]))) / 255) ** 2.2


def contrast(*colours):
    dark, light = sorted(linear(each) @ [0.2126, 0.7152, 0.0722] + 0.05 for each in colours)
    return light / dark


def least_difference(colours, eye):
    seen = [rgb2lab(np.clip(EYES[eye] @ linear(each), 0, 1) ** (1 / 2.2)) for each in colours]
    return min(deltaE_ciede2000(*pair) for pair in combinations(seen, 2))


@pytest.mark.parametrize("eye", EYES)
@pytest.mark.parametrize("colours", [DARK.series, LIGHT.series, LABELS], ids=["dark", "light", "labels"])
def test_classes_and_labels_differ_for_colour_blind_eyes(colours, eye):
    assert least_difference(colours, eye) > 8


def test_the_simulation_confuses_red_with_green():
    assert least_difference(["#d62728", "#2ca02c"], "deutan") < 8


@pytest.mark.parametrize("theme", [DARK, LIGHT], ids=["dark", "light"])
def test_text_meets_wcag_contrast(theme):
    inks, grounds = (theme.text, theme.muted, theme.accent, theme.warning), (theme.window, theme.panel)
    pairs = [(ink, ground) for ink in inks for ground in grounds]
    pairs += [(theme.on_accent, theme.accent), (theme.warning, theme.warning_ground)]
    pairs += [(label, "#000000") for label in LABELS]
    assert [pair for pair in pairs if contrast(*pair) < 4.5] == []
