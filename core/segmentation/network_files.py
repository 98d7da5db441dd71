"""The bundled networks: ONNX graphs inside a versioned, checksummed archive."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

import resources
from core.base.archive import ArchiveFormat, Document
from core.base.errors import UserError

MODELS = resources.FOLDER / "models"
NETWORKS = ("screening", "outline", "closeup")
REINSTALL = "reinstall Cortexture to restore its bundled models"


class _Document(msgspec.Struct):
    credit: str


_FORMAT = ArchiveFormat("network", 1, _Document)


def bundled_path(name: str) -> Path:
    return MODELS / f"{name}.cxnet"


def load_bundled(file_format: ArchiveFormat[Document], path: Path) -> tuple[Document, dict[str, np.ndarray]]:
    try:
        return file_format.load(path)
    except UserError as error:
        raise UserError(f"{error}; {REINSTALL}") from error


def load_networks() -> None:
    """Raises now for a missing or damaged file, so that it is not taken for a fault of some image."""
    for name in NETWORKS:
        _session(bundled_path(name))


def save_network(name: str, graph: bytes, credit: str) -> None:
    _FORMAT.save(bundled_path(name), _Document(credit), {"graph": np.frombuffer(graph, np.uint8)})


def run_network(name: str, picture: np.ndarray) -> list[np.ndarray]:
    """Its outputs for one framed picture. Any number of threads may call this at once."""
    batch = np.ascontiguousarray(picture[None, None], np.float32)
    return [output[0] for output in _session(bundled_path(name)).run(None, {"pictures": batch})]


@cache
def _session(path: Path) -> Any:
    # ONNX Runtime reports to Microsoft unless told not to before it loads. The call below is for older versions.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    _, arrays = load_bundled(_FORMAT, path)
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Our own pool spreads slices over the cores.
    options.intra_op_num_threads = 1
    try:
        return onnxruntime.InferenceSession(arrays["graph"].tobytes(), options, ["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise UserError(f"{path}: holds no usable network; {REINSTALL}") from error
