import subprocess
import sys
from pathlib import Path

from tests.core.io.made_files import noise, write_picture


def test_an_opinion_starts_no_telemetry(tmp_path):
    """ONNX Runtime's uploader shows itself by the device ID and the queue that it leaves in the user's home."""
    home, picture = tmp_path / "home", write_picture(tmp_path / "a.png", noise(1, (64, 64)))
    home.mkdir()
    command = [sys.executable, Path(__file__).parents[1] / "main.py", "predict", picture, "-o", "a.csv"]
    subprocess.run(command, cwd=tmp_path, env={"HOME": home, "CORTEXTURE_HOME": tmp_path}, check=True)
    assert list(home.rglob("*")) == []
