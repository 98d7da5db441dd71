import os
from pathlib import Path

from core.base.threads import keep_libraries_on_one_thread

keep_libraries_on_one_thread()
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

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
