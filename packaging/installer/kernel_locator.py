"""Where an installed build keeps its compiled kernels.

Left to itself, numba keys a frozen program's cache on the current folder and on the executable, so it would
compile again in every folder, and whenever the window and the command line took turns.
"""

import hashlib
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from numba.core.caching import _CacheLocator

from core.base.folders import user_folder


class UserFolderLocator(_CacheLocator):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._py_file = inspect.getfile(sys.modules[function.__module__])

    @classmethod
    def from_function(cls, py_func: Callable[..., Any], py_file: str) -> Self:
        return cls(py_func)

    def get_cache_path(self) -> str:
        return str(user_folder("cache") / "kernels" / self._function.__module__)

    def get_source_stamp(self) -> str:
        return hashlib.sha256(Path(self._py_file).read_bytes()).hexdigest()

    def get_disambiguator(self) -> str:
        return str(self._function.__code__.co_firstlineno)
