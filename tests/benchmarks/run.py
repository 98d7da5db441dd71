"""Times Cortexture beside its peers and prints a Markdown table.

uv run python tests/benchmarks/run.py DATA [WORD ...]

Words choose the rows whose names hold them. uv builds each peer's environment.
"""

import importlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import best_time

HERE = Path(__file__).parent
THREAD_LIMITS = ("CORTEXTURE_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS")


def time_in_process(module, index, side, data):
    row = importlib.import_module(module).ROWS[int(index)]
    print(best_time(getattr(row, side)(Path(data))))


def time_apart(module, index, row, side, data):
    python = [sys.executable]
    if side == "peer" and row.peer_needs:
        needs = [f"--with={need}" for need in row.peer_needs]
        python = [
            "uv",
            "run",
            "--quiet",
            "--isolated",
            "--no-project",
            f"--python={row.peer_python}",
            *needs,
            "python",
        ]
    with tempfile.TemporaryDirectory() as home:
        done = subprocess.run(
            [*python, __file__, "--one", module, str(index), side, data],
            env=os.environ | dict.fromkeys(THREAD_LIMITS, str(row.threads)) | {"CORTEXTURE_HOME": home},
            stdout=subprocess.PIPE,
            text=True,
        )
    return float(done.stdout.split()[-1]) if done.returncode == 0 else None


def readable(seconds):
    return "failed" if seconds is None else f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def main(data, *words):
    print("| Work | Cortexture | Peer | Its time | Ratio | Target | |\n|---|---|---|---|---|---|---|")
    for module in sorted(path.stem for path in HERE.glob("bench_*.py")):
        for index, row in enumerate(importlib.import_module(module).ROWS):
            if words and not any(word.lower() in f"{module} {row.work}".lower() for word in words):
                continue
            ours, peer = (time_apart(module, index, row, side, data) for side in ("ours", "peer"))
            ratio = peer / ours if ours and peer else float("nan")
            verdict = "met" if ratio >= row.target else "missed"
            cells = (
                row.work,
                readable(ours),
                row.peer_name,
                readable(peer),
                f"{ratio:.2f}",
                f"{row.target:.2g}",
            )
            print("|", " | ".join([*cells, verdict]), "|", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        time_in_process(*sys.argv[2:])
    elif len(sys.argv) > 1:
        main(*sys.argv[1:])
    else:
        sys.exit(__doc__)
