"""Whole commands on the Cheng slices, from start to exit, with no feature cached."""

import csv
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import Row

MAIN = Path(__file__).parents[2] / "main.py"


def command(name, options, data):
    def run():
        with tempfile.TemporaryDirectory() as home:
            subprocess.run(
                [sys.executable, MAIN, name, (data / "cheng").absolute(), *options],
                cwd=home,
                env=os.environ | {"CORTEXTURE_HOME": home},
                stdout=subprocess.DEVNULL,
                check=True,
            )

    return run


def decoding(kinds, data):
    """The files that the command needs, to arrays, on one thread, with nothing to start up."""
    import numpy as np
    from PIL import Image

    with (data / "cheng" / "labels.csv").open() as table:
        paths = [data / "cheng" / row[kind] for row in csv.DictReader(table) for kind in kinds]

    def decode():
        for path in paths:
            with Image.open(path) as picture:
                np.asarray(picture)

    return decode


ROWS = [
    Row(
        f"`{name} {' '.join(options[:2])}` on 2,452 slices",
        partial(command, name, options),
        partial(decoding, kinds),
        f"only decoding the {'s and '.join(kinds)}s",
        target=1 / within,
        threads=2,
    )
    for name, options, kinds, within in (
        ("features", ("--set", "radiomics", "-o", "features.csv"), ("image", "mask"), 2),
        ("evaluate", ("--recipe", "pfp-hog"), ("image",), 6),
    )
]
