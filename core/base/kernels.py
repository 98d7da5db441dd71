"""The decorator of every compiled function."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[Function], Function]:
    """Compile on first use, keep the result on disk, and release the GIL.

    A kernel calls only kernels of its own file: numba's cache does not notice changes in others.
    """
    return cast(
        Callable[[Function], Function], numba.njit(nogil=True, cache=True, error_model="numpy", **options)
    )
