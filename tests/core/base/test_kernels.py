import errno
import runpy

import pytest
from numba.core import caching

SOURCE = "from core.base.kernels import kernel\n@kernel()\ndef double(value):\n    return 2 * value\n"


@pytest.fixture
def load(tmp_path):
    path = tmp_path / "doubling.py"
    path.write_text(SOURCE)
    return lambda: runpy.run_path(str(path), run_name=__name__)["double"]


def test_a_kernel_compiles_once(load):
    first, second = load(), load()
    assert first(2) == second(2) == 4
    assert (len(first.stats.cache_hits), len(second.stats.cache_hits)) == (0, 1)


@pytest.mark.parametrize(
    ("owner", "method", "code"),
    [
        (caching.IndexDataCacheFile, "save", errno.ENOSPC),
        (caching._CacheLocator, "ensure_cache_path", errno.EROFS),
    ],
)
def test_a_kernel_runs_on_a_full_or_read_only_disk(load, monkeypatch, owner, method, code):
    def refuse(*_):
        raise OSError(code, "refused")

    monkeypatch.setattr(owner, method, refuse)
    assert load()(21) == 42
