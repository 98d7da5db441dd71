"""Scores our classifiers and Weka's on the same nLBP features and folds, and prints a Markdown table.

uv run python tests/benchmarks/beside_weka.py DATA [CLASSIFIER ...]

Needs Java and Weka (Debian's `weka` package, or set WEKA_JAR). Weka runs as a separate program.
"""

import csv
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

JAR = os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")
FOLDS = 5
EVERY_NTH_SLICE = 2
WEKA_NAMES = {
    "knn": "lazy.IBk",
    "random-forest": "trees.RandomForest -I 100",
    "optimized-forest": None,
    "rotation-forest": "meta.RotationForest",
    "c45": "trees.J48",
    # A tenth of the usual epochs on both sides, to keep Weka's to minutes.
    "mlp:epochs=50": "functions.MultilayerPerceptron -N 50",
    "mlp-quasi-newton": None,
    "simple-logistic": "functions.SimpleLogistic",
    "smo": "functions.SMO",
    "rbf-network": "functions.RBFNetwork",
    "decision-table": "rules.DecisionTable",
}


def cheng_features(data, name="lbp:variant=nlbp-1", step=1):
    """Features, classes from 0 and patients of every `step`th slice."""
    import numpy as np
    from PIL import Image

    from core.features.catalogue import FEATURE_SETS
    from core.imaging.sample import Sample

    with (data / "cheng" / "labels.csv").open() as table:
        rows = list(csv.DictReader(table))[::step]
    features = FEATURE_SETS.from_text(name)
    images = (np.asarray(Image.open(data / "cheng" / row["image"]).convert("L")) for row in rows)
    X = np.array([features.extract(Sample(image)) for image in images], np.float32)
    y = np.unique([row["label"] for row in rows], return_inverse=True)[1]
    return X, y, np.array([row["patient"] for row in rows])


def run_weka(name, X, y, held):
    """How many held-out rows it gets right, and the seconds that it reports for training."""
    lines = ["@relation features", *(f"@attribute f{column} numeric" for column in range(X.shape[1]))]
    lines += [f"@attribute class {{{','.join(map(str, sorted(set(y))))}}}", "@data"]
    scheme, *options = WEKA_NAMES[name].split()
    with tempfile.TemporaryDirectory() as folder:
        for flag, part in (("-t", ~held), ("-T", held)):
            # As counts of 65,536 pixels: Weka treats values under 1e-5 apart as equal.
            rows = [
                ",".join(map(str, [*row * 2**16, label])) for row, label in zip(X[part], y[part], strict=True)
            ]
            path = Path(folder, f"{len(options)}.arff")
            path.write_text("\n".join(lines + rows))
            options += [flag, str(path)]
        command = [
            "java",
            "-Xmx2g",
            "-XX:+UseSerialGC",
            "-cp",
            JAR,
            f"weka.classifiers.{scheme}",
            "-o",
            *options,
        ]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    right = re.findall(r"^Correctly Classified Instances\s+(\d+)", output, re.MULTILINE)[-1]
    return int(right), float(re.search(r"build model: ([\d.]+)", output)[1])


def main(data, *names):
    from core.base.threads import keep_libraries_on_one_thread

    keep_libraries_on_one_thread()
    from core.learning.catalogue import CLASSIFIERS
    from core.learning.learner import Learner
    from core.learning.splits import grouped_folds

    X, y, patients = cheng_features(Path(data), step=EVERY_NTH_SLICE)
    fold = grouped_folds(y, patients, FOLDS, seed=0)
    held_out = [fold == each for each in range(FOLDS)]
    print(f"{len(y)} slices of {len(set(patients))} patients\n")
    print("| Classifier | Ours | Weka's | Its score | Difference |\n|---|---|---|---|---|")
    for name in names or WEKA_NAMES:
        learner = Learner(CLASSIFIERS.from_text(name))
        # Weka knows no patients, so neither side's inner folds do.
        ours = sum((learner.fit(X[~held], y[~held]).predict(X[held]) == y[held]).sum() for held in held_out)
        cells = ["not in this Weka", "", ""]
        if scheme := WEKA_NAMES[name]:
            theirs = sum(run_weka(name, X, y, held)[0] for held in held_out)
            cells = [
                scheme.partition(".")[2],
                f"{theirs / len(y):.1%}",
                f"{100 * (ours - theirs) / len(y):+.1f}",
            ]
        print("|", " | ".join([f"`{name}`", f"{ours / len(y):.1%}", *cells]), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 1 else sys.exit(__doc__)
