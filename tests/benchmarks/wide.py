"""Times everything on small and large inputs, to find the worst gap. Prints Markdown tables.

uv run python tests/benchmarks/wide.py DATA [slices] [classifiers] [volume] [sets]
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from run import readable

SLICES = ((64, 8), (512, 8), (512, 16), (2048, 16))
SET_SIZES = (30, 3000, 30_000)
# The peak that the system reports to a parent would include the parent's own.
WITH_PEAK_MEMORY = "import main; assert main.main() == 0; print(open('/proc/self/status').read())"


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def timed(call):
    began = time.perf_counter()
    call()
    return readable(time.perf_counter() - began)


def command(*arguments):
    """Its time and peak memory, with no feature cached."""
    with tempfile.TemporaryDirectory() as home:
        began = time.perf_counter()
        printed = subprocess.check_output(
            [sys.executable, "-c", WITH_PEAK_MEMORY, *arguments],
            cwd=home,
            env=os.environ | {"CORTEXTURE_HOME": home},
        )
    kilobytes = int(printed.rpartition(b"VmHWM:")[2].split()[0])
    return f"{readable(time.perf_counter() - began)}, {kilobytes / 2**20:.1f} GB"


def real_slice(data, side, bits):
    import numpy as np
    from PIL import Image

    from core.imaging.geometry import Geometry
    from core.imaging.volume import Mask, Volume

    pixels, mask = (
        np.asarray(Image.open(data / "cheng" / name).convert("L").resize((side, side)))
        for name in ("images/1.jpg", "masks/1.png")
    )
    if bits == 16:
        pixels = pixels * np.uint16(16) + np.random.default_rng(0).integers(0, 16, pixels.shape, np.uint16)
    geometry = Geometry.unoriented((5, 250 / side, 250 / side))
    return Volume(np.array(pixels[None]), geometry).slice(
        0, Mask((mask[None] > 127).view(np.uint8), geometry)
    )


def slices(data):
    from core.features.catalogue import FEATURE_SETS
    from core.views.catalogue import VIEWS

    print_header("One slice", *(f"{side}², {bits} bits" for side, bits in SLICES))
    jobs = {f"view `{each.name}`": each().render for each in VIEWS}
    jobs |= {
        f"features `{each.name}`": lambda image, each=each: each().extract(image.sample())
        for each in FEATURE_SETS
    }
    for name, job in jobs.items():
        for size in SLICES[:3]:
            job(real_slice(data, *size))
        print_row(name, *(timed(partial(job, real_slice(data, *size))) for size in SLICES))


def classifiers(data):
    import numpy as np
    from beside_weka import cheng_features

    from core.learning.catalogue import CLASSIFIERS
    from core.learning.learner import Learner

    X, y, patients = cheng_features(data)
    counts = (30, 2400, 24_000)
    print_header("Training on 256 features", *(f"{count:,} cases" for count in counts))
    random = np.random.default_rng(0)
    for each in CLASSIFIERS:
        cells = []
        for count in (30, *counts):
            rows = np.resize(random.permutation(len(y)), count)
            values = X[rows] * random.normal(1, 0.1, (count, X.shape[1])).astype(np.float32)
            cells.append(timed(partial(Learner(each()).fit, values, y[rows], patients[rows])))
        print_row(f"`{each.name}`", *cells[1:])


def volume(data):
    import nibabel
    import numpy as np

    print_header("A volume of 512 × 512 × 400", "Time, memory")
    with tempfile.TemporaryDirectory() as folder:
        image, mask = Path(folder, "t1.nii"), Path(folder, "mask.nii")
        for part, path in ("t1ce", image), ("seg", mask):
            small = np.asarray(nibabel.load(data / f"nifti/brats/Brats17_2013_2_1_{part}.nii.gz").dataobj)
            picks = (
                np.arange(new) * old // new for old, new in zip(small.shape, (512, 512, 400), strict=True)
            )
            nibabel.Nifti1Image(small[np.ix_(*picks)], np.diag([-0.47, -0.47, 0.39, 1])).to_filename(path)
        for name, *options in (
            ["convert", "-o", "out"],
            ["views", "--mask", mask, "-o", "x.png"],
            ["features", "--mask", mask, "--set", "radiomics", "-o", "x.csv"],
            ["segment", "-o", "out"],
            ["report", "-o", "x.pdf"],
        ):
            print_row(f"`{name}`", command(name, image, *options))


def write_set(data, folder, count):
    """Cheng's slices at 256², turned and shifted. Each round of them stands for other patients."""
    import numpy as np
    from PIL import Image

    from core.base.threads import parallel_map

    with (data / "cheng/labels.csv").open() as table:
        rows = list(csv.DictReader(table))

    def write(number):
        row, random = rows[number * 83 % len(rows)], np.random.default_rng(number)
        move = {"angle": random.uniform(-20, 20), "translate": tuple(random.integers(-12, 12, 2))}
        names = {"image": f"{number}.jpg", "mask": f"{number}.png"}
        for kind, name in names.items():
            picture = Image.open(data / "cheng" / row[kind]).resize((256, 256), Image.Resampling.NEAREST)
            picture.rotate(**move).save(folder / name)
        return f"{names['image']},{names['mask']},{row['label']},{row['patient']}-{number // len(rows)}"

    folder.mkdir()
    (folder / "labels.csv").write_text(
        "\n".join(["image,mask,label,patient", *parallel_map(write, range(count))])
    )
    return folder


def sets(data):
    print_header("Data sets of 256² slices", *(f"{count:,} images" for count in SET_SIZES))
    with tempfile.TemporaryDirectory() as scratch:
        folders = [write_set(data, Path(scratch, str(count)), count) for count in SET_SIZES]
        for line in (
            "audit",
            "features --set radiomics -o x.csv",
            "evaluate --recipe nlbp -o out",
            "evaluate --recipe radiomics",
            "evaluate --recipe pfp-hog",
            "train --recipe nlbp -o x.cxmodel",
        ):
            name, *options = line.split()
            print_row(f"`{line}`", *(command(name, folder, *options) for folder in folders))


def main(data, *words):
    from core.base.threads import keep_libraries_on_one_thread

    keep_libraries_on_one_thread()
    for part in slices, classifiers, volume, sets:
        if not words or part.__name__ in words:
            part(Path(data).absolute())


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 1 else sys.exit(__doc__)
