import threading

import pytest

from core.base.errors import Cancelled
from core.base.progress import Tracker, report, tracking
from core.base.threads import parallel_map


@pytest.fixture(params=["1", "3"], autouse=True)
def threads(request, monkeypatch):
    monkeypatch.setenv("CORTEXTURE_THREADS", request.param)


def test_results_keep_their_order_and_only_the_outer_stage_is_heard():
    heard = []

    def square(number):
        report("inner")
        return number**2

    with tracking(Tracker(lambda *step: heard.append(step))):
        assert list(parallel_map(square, range(40), "outer")) == [number**2 for number in range(40)]
    assert heard == [("outer", done, 40) for done in range(41)]


def test_cancelling_stops_the_rest():
    tracker, started = Tracker(), []

    def work(number):
        started.append(number)
        if number == 5:
            tracker.cancel()

    with tracking(tracker), pytest.raises(Cancelled):
        list(parallel_map(work, range(1000)))
    assert len(started) < 30


def test_a_nested_map_stays_on_its_thread():
    def threads_used(_):
        return {threading.get_ident(), *parallel_map(lambda _: threading.get_ident(), range(8))}

    assert [len(used) for used in parallel_map(threads_used, range(4))] == [1] * 4
