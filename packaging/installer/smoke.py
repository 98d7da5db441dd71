"""Puts an installed Cortexture through its main jobs: smoke.py HOME COMMAND...

HOME is an empty folder that becomes the user's home. COMMAND starts the installed program.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from pydicom.data import get_testdata_file

from core.io.reading import read_scan
from core.learning.catalogue import CLASSIFIERS
from core.recipes.files import recipe_names

COMPRESSED = {
    "RLE": "MR_small_RLE.dcm",
    "JPEG baseline": "SC_rgb_jpeg_dcmtk.dcm",
    "JPEG 12-bit": "JPGExtended.dcm",
    "JPEG lossless": "SC_rgb_jpeg_gdcm.dcm",
    "JPEG-LS": "MR_small_jpeg_ls_lossless.dcm",
    "JPEG 2000": "MR_small_jp2klossless.dcm",
}
WINDOW_SECONDS = 20


class Installed:
    def __init__(self, home: Path, command: list[str]) -> None:
        self.home, self.command = home, command
        self.environment = os.environ | {"HOME": str(home)}
        if sys.platform == "win32":
            self.environment["CORTEXTURE_HOME"] = str(home)

    def __call__(self, *arguments: str | Path, folder: Path | None = None) -> str:
        print("cortexture", *arguments, flush=True)
        command = [*self.command, *arguments]
        return subprocess.check_output(
            command, cwd=folder or self.home, env=self.environment, encoding="utf-8"
        )

    def window(self, *paths: Path, **environment: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen([*self.command, *paths], cwd=self.home, env=self.environment | environment)

    def check_no_fault(self) -> None:
        for log in self.home.rglob("cortexture.log"):
            raise AssertionError(log.read_text(encoding="utf-8"))


def decode_each_compression(cortexture: Installed) -> None:
    for compression, name in COMPRESSED.items():
        source = Path(shutil.copy(str(get_testdata_file(name, download=False)), cortexture.home))
        cortexture("convert", source, "-o", compression)
        [converted] = (cortexture.home / compression).glob("*.nii.gz")
        found, wanted = (read_scan(path).volume.slice(0).pixels for path in (converted, source))
        np.testing.assert_array_equal(found, wanted, compression)


def run_each_recipe(cortexture: Installed) -> None:
    for recipe in recipe_names():
        result = json.loads(
            cortexture("evaluate", "cohort", "--recipe", recipe, "--json", "-o", f"run-{recipe}")
        )
        assert result["accuracy"] > 1 / len(result["classes"]), result
    cortexture(
        "compare", "cohort", "--recipe", "ns-slt", "--classifier", *(each.name for each in CLASSIFIERS)
    )
    cortexture("train", "cohort", "--recipe", "nlbp", "-o", "own.cxmodel")
    cortexture("predict", "cohort", "--model", "own.cxmodel", "-o", "own.csv")
    cortexture("audit", "cohort")


def give_an_opinion(cortexture: Installed, image: Path) -> None:
    cortexture("views", image, "-o", "sheet.png")
    # The scan is real, so the bundled networks look at it.
    cortexture("predict", COMPRESSED["RLE"], "-o", "opinion.csv")
    cortexture("segment", image, "-o", "outlines")
    cortexture("report", image, "-o", "report.pdf")
    assert not list(cortexture.home.rglob(".onnxruntime")), "ONNX Runtime started its telemetry"
    assert (cortexture.home / "report.pdf").read_bytes().startswith(b"%PDF")


def compile_nothing_twice(cortexture: Installed, image: Path) -> None:
    def compiled() -> dict[Path, int]:
        return {path: path.stat().st_mtime_ns for path in cortexture.home.rglob("*.nbc")}

    before = compiled()
    cortexture("views", image, "-o", cortexture.home / "again.png", folder=image.parent)
    assert before, "no kernel was kept"
    assert compiled() == before, "a kernel was compiled again from another folder"


def open_the_window(cortexture: Installed) -> None:
    with cortexture.window(QT_QPA_PLATFORM="offscreen") as window:
        time.sleep(WINDOW_SECONDS)
        status = window.poll()
        window.kill()
    assert status is None, f"the window ended with status {status}"
    cortexture.check_no_fault()


def smoke_test(cortexture: Installed) -> None:
    cortexture("demo", "cohort")
    image = min((cortexture.home / "cohort" / "images").iterdir())
    decode_each_compression(cortexture)
    run_each_recipe(cortexture)
    give_an_opinion(cortexture, image)
    compile_nothing_twice(cortexture, image)
    open_the_window(cortexture)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    smoke_test(Installed(Path(sys.argv[1]).resolve(), sys.argv[2:]))
