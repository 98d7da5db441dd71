"""Where the program keeps its own files. CORTEXTURE_HOME puts them all under one folder."""

import os
from pathlib import Path
from typing import Literal

import platformdirs

_USUAL = {
    "cache": platformdirs.user_cache_path,
    "config": platformdirs.user_config_path,
    "data": platformdirs.user_data_path,
    "log": platformdirs.user_log_path,
}


def user_folder(kind: Literal["cache", "config", "data", "log"]) -> Path:
    """The folder's path. Whoever writes there creates it."""
    home = os.environ.get("CORTEXTURE_HOME")
    return Path(home, kind) if home else _USUAL[kind]("cortexture", appauthor=False)
