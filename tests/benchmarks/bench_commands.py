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


def decoding(data):
    """Images and masks to arrays, on one thread, with nothing to start up."""
    import numpy as np
    from PIL import Image

    with (data / "cheng" / "labels.csv").open() as table:
        paths = [data / "cheng" / row[kind] for row in csv.DictReader(table) for kind in ("image", "mask")]

    def decode():
        for path in paths:
            with Image.open(path) as picture:
                np.asarray(picture)

    return decode


ROWS = [
    Row(
        f"`{name} {' '.join(options[:2])}` on 2,452 slices",
        partial(command, name, options),
        decoding,
        "only decoding the files",
        target=1 / within,
        threads=2,
    )
    for name, options, within in (
        ("features", ("--set", "radiomics", "-o", "features.csv"), 2),
        ("evaluate", ("--recipe", "pfp-hog"), 6),
    )
]
