import os
from pathlib import Path

from core.base.threads import keep_libraries_on_one_thread

keep_libraries_on_one_thread()
os.environ.setdefault("QT_QPA_PLATFORM", f"offscreen:configfile={Path(__file__).with_name('screen.json')}")

import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")

PUBLIC_DATA = Path(os.environ.get("CORTEXTURE_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture(scope="session")
def data():
    """The folder of public scans, which is not part of the project."""
    if not PUBLIC_DATA.is_dir():
        pytest.skip("no public test scans: set CORTEXTURE_TEST_DATA to their folder")
    return PUBLIC_DATA


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test has its own caches and settings."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("CORTEXTURE_HOME", str(folder))
    return folder


@pytest.fixture
def cli(capsys):
    """Runs a command and gives (status, stdout, stderr)."""
    from core.cli.app import run

    def call(*arguments):
        status = run([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return call


@pytest.fixture(scope="session")
def cohort_folder(tmp_path_factory):
    """The synthetic cohort, written once. Tests must not change it."""
    from core.datasets.synthetic import write_cohort

    folder = tmp_path_factory.mktemp("cohort")
    write_cohort(folder)
    return folder


@pytest.fixture(scope="session")
def write_study():
    """Writes small textured pictures and their table: a grain a class, and a look of their own a patient."""
    import numpy as np
    from PIL import Image

    def write(folder, classes=("coarse", "fine"), patients=6, slices=2, seed=0):
        random = np.random.default_rng(seed)
        folder.mkdir(parents=True, exist_ok=True)
        Image.fromarray(np.pad(np.full((32, 32), 255, np.uint8), 16)).save(folder / "lesion.png")
        rows = ["image,mask,label,patient,fold,age"]
        for grain, label in enumerate(classes):
            for number in range(patients):
                for index in range(slices):
                    cell = 4 ** (len(classes) - 1 - grain)
                    noise = random.integers(20, 230, (64 // cell, 64 // cell)).repeat(cell, 0).repeat(cell, 1)
                    name = f"s{seed}-{grain}-{number}-{index}.png"
                    Image.fromarray(noise.astype(np.uint8)).save(folder / name)
                    age = 30 + 30 * grain + number
                    rows.append(f"{name},lesion.png,{label},ID-{seed}-{grain}-{number},{number % 3},{age}")
        (folder / "labels.csv").write_text("\n".join(rows))
        return folder

    return write
