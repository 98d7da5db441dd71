import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from core.base.errors import Cancelled, UserError
from core.base.progress import Tracker, tracking
from core.datasets import download
from core.datasets.download import download_cheng
from core.datasets.opening import open_dataset
from tests.core.io.made_files import noise, write_cheng, write_matlab


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.fixture
def address(tmp_path, monkeypatch):
    """A server on loopback with the published layout, a zip of zips, and with ways to fail."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    slices = {n: write_cheng(tmp_path / "s.mat", noise(n), n, f"P{n}").read_bytes() for n in (1, 2, 3)}
    whole = zipped(
        {
            "brainTumorDataPublic_1-2.zip": zipped({"1.mat": slices[1], "2.mat": slices[2]}),
            "brainTumorDataPublic_3-3.zip": zipped({"../../3.mat": slices[3]}),
            "cvind.mat": write_matlab(tmp_path / "s.mat", {"cvind": np.array([5.0, 1, 2])}).read_bytes(),
            "README.txt": "About the data",
        }
    )
    bodies = {"/whole": whole, "/cut": whole, "/page": b"<html>", "/other": zipped({"a.txt": ""})}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = bodies.get(self.path, b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", len(body) + 1000 * (self.path == "/cut"))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_download_opens_with_its_folds_and_credit_and_happens_once(address, tmp_path):
    stages = set()
    with tracking(Tracker(lambda stage, *_: stages.add(stage))):
        folder = download_cheng(tmp_path / "to", f"{address}/whole")
    dataset = open_dataset([folder])
    assert [(case.name, case.label, case.fold) for case in dataset.cases] == [
        ("1.mat", "meningioma", "5"),
        ("2.mat", "glioma", "1"),
        ("3.mat", "pituitary", "2"),
    ]
    assert not dataset.problems and "Jun Cheng" in (folder / "CREDIT.txt").read_text()
    assert {"Downloading (MB)", "Unpacking"} <= stages
    assert download_cheng(tmp_path / "to", f"{address}/absent") == folder
    assert list(folder.parent.iterdir()) == [folder]


@pytest.mark.parametrize(
    ("path", "cause"),
    [("absent", "404"), ("cut", "cut short"), ("page", "not a zip"), ("other", "none of the")],
)
def test_a_failure_says_why_and_leaves_nothing(address, tmp_path, path, cause):
    with pytest.raises(UserError, match=cause):
        download_cheng(tmp_path / "to", f"{address}/{path}")
    assert not list((tmp_path / "to").iterdir())


@pytest.mark.parametrize("when", ["Downloading (MB)", "Unpacking"])
def test_cancelling_leaves_nothing(address, tmp_path, when):
    tracker = Tracker(lambda stage, *_: stage == when and tracker.cancel())
    with tracking(tracker), pytest.raises(Cancelled):
        download_cheng(tmp_path / "to", f"{address}/whole")
    assert not list((tmp_path / "to").iterdir())


def test_too_much_is_refused_and_a_users_folder_is_left_alone(address, tmp_path, monkeypatch):
    monkeypatch.setattr(download, "MAX_BYTES", 1000)
    with pytest.raises(UserError, match="limit"):
        download_cheng(tmp_path, f"{address}/whole")
    (tmp_path / download.FOLDER_NAME).mkdir()
    with pytest.raises(UserError, match="never overwritten"):
        download_cheng(tmp_path, f"{address}/whole")
