"""Generated pictures that show no brain: clouds, shapes, stripes, lettering and scrambled tissue."""

import numpy as np
from augmenting import STORED
from corpus import framed
from PIL import Image, ImageDraw


def decoy(tissue: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A framed picture. `tissue` is a framed head, which lends its texture but not its anatomy."""
    picture = _texture(tissue, random)
    if random.random() < 0.6:
        picture = picture * _shape(random, random.uniform(0.6, 1), centred=True)
        if random.random() < 0.5:
            inside = _shape(random, 0.55, centred=True)
            picture = np.where(inside, _texture(tissue, random) * random.uniform(0.2, 1), picture)
    for _ in range(random.choice([0, 1, 3, 8, 25])):
        patch = _texture(tissue, random) if random.random() < 0.3 else random.random()
        picture = np.where(_shape(random, random.uniform(0.05, 0.5), centred=False), patch, picture)
    return framed(picture, STORED)


def _texture(tissue: np.ndarray, random: np.random.Generator) -> np.ndarray:
    style = random.choice(["cloud", "flat", "stripes", "letters", "tissue"], p=[0.35, 0.1, 0.1, 0.05, 0.4])
    if style == "cloud":
        slope = random.uniform(-0.2, 1.3)
        cloud = sum(_enlarged(random.normal(size=(side, side))) / side**slope for side in (3, 7, 20, 60, 200))
        return np.clip(0.5 + cloud / np.std(cloud) * random.uniform(0.05, 0.4), 0, 1)
    if style == "stripes":
        rows, columns = np.indices((STORED, STORED)) * random.uniform(0, 0.6, (2, 1, 1))
        wave = np.sin(rows + columns) if random.random() < 0.5 else np.sin(rows) * np.sin(columns)
        return np.clip(0.5 + wave * random.uniform(0.2, 3), 0, 1)
    if style == "letters":
        page = Image.new("F", (STORED, STORED), float(random.random()))
        lines = ["".join(map(chr, random.integers(48, 123, 40))) for _ in range(20)]
        size = int(random.integers(8, 50))
        ImageDraw.Draw(page).text((0, 0), "\n".join(lines), float(random.random()), font_size=size)
        return np.asarray(page)
    if style == "tissue":
        side = int(random.integers(35, 75))
        corners = random.integers((60, 40), (STORED - side, STORED - 40 - side), (4, 2))
        tiles = [np.rot90(tissue[y : y + side, x : x + side], int(random.integers(4))) for y, x in corners]
        return _enlarged(np.block([tiles[:2], tiles[2:]]) if random.random() < 0.5 else tiles[0]) / 2.5
    return np.full((STORED, STORED), random.uniform(0.1, 1))


def _shape(random: np.random.Generator, size: float, centred: bool) -> np.ndarray:
    centre = np.full(2, STORED / 2) if centred else random.uniform(30, STORED - 30, 2)
    reach = size * STORED / 2 * random.uniform(0.7, 1.2, 2)
    canvas = Image.new("1", (STORED, STORED))
    pen = ImageDraw.Draw(canvas)
    (pen.ellipse if random.random() < 0.75 else pen.rectangle)([*(centre - reach), *(centre + reach)], 1)
    return np.asarray(canvas.rotate(random.normal() * 25))


def _enlarged(values: np.ndarray) -> np.ndarray:
    picture = Image.fromarray(values.astype(np.float32))
    return np.asarray(picture.resize((STORED, STORED), Image.Resampling.BICUBIC))
