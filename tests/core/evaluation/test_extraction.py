import os

import numpy as np
import pytest
from PIL import Image

from core.base.errors import Cancelled, UserError
from core.base.progress import Tracker, tracking
from core.datasets.opening import open_dataset
from core.evaluation import extraction
from core.evaluation.cache import FeatureCache
from core.evaluation.extraction import extract
from core.features.catalogue import FEATURE_SETS

LBP = FEATURE_SETS.from_text("lbp")
RADIOMICS = FEATURE_SETS.from_text("radiomics")


@pytest.fixture
def folder(tmp_path, write_study):
    return write_study(tmp_path / "study")


@pytest.fixture
def measured(monkeypatch):
    """The feature sets that were really computed, one entry a case."""
    calls, measure = [], extraction.measure
    monkeypatch.setattr(
        extraction, "measure", lambda each, sample: calls.append(each) or measure(each, sample)
    )
    return calls


def test_features_are_computed_once_for_each_setting(folder, measured):
    dataset, other = open_dataset([folder]), FEATURE_SETS.from_text("lbp:variant=alpha-45")
    first = extract(dataset, [LBP])
    both = extract(dataset, [LBP, other])
    assert measured == [LBP] * 24 + [other] * 24
    np.testing.assert_array_equal(first.blocks[LBP], both.blocks[LBP])
    assert len(set(both.joined([LBP, other])[0])) == 512


def test_features_are_found_again_beside_other_sets(folder, measured):
    dataset = open_dataset([folder])
    for sets in ([LBP, RADIOMICS], [LBP], [RADIOMICS]):
        extract(dataset, sets)
    assert len(measured) == 48


def test_a_changed_mask_is_seen_whatever_its_date(folder):
    before = extract(open_dataset([folder]), [RADIOMICS]).blocks[RADIOMICS]
    mask = folder / "lesion.png"
    status = mask.stat()
    Image.fromarray(np.pad(np.full((16, 16), 255, np.uint8), 24)).save(mask)
    os.utime(mask, ns=(status.st_atime_ns, status.st_mtime_ns))
    after = extract(open_dataset([folder]), [RADIOMICS]).blocks[RADIOMICS]
    area = RADIOMICS.columns().index("shape2D_PixelSurface")
    assert (before[0, area], after[0, area]) == (32 * 32, 16 * 16)


def test_another_build_computes_afresh(folder, measured, monkeypatch):
    extract(open_dataset([folder]), [LBP])
    monkeypatch.setattr(extraction, "build_digest", lambda: b"next release")
    extract(open_dataset([folder]), [LBP])
    assert len(measured) == 48


def test_a_cancelled_run_keeps_its_features(folder, measured):
    tracker = Tracker(lambda stage, done, _: stage == "Measuring images" and done == 10 and tracker.cancel())
    with tracking(tracker), pytest.raises(Cancelled):
        extract(open_dataset([folder]), [LBP])
    heard = []
    with tracking(Tracker(lambda *step: heard.append(step))):
        extract(open_dataset([folder]), [LBP])
    assert heard[-1][0] == "Measuring images"
    assert heard[-1][2] <= 14


def test_unreadable_files_are_listed(folder):
    (folder / "s0-0-0-0.png").write_bytes(b"")
    table = extract(open_dataset([folder]), [LBP])
    assert len(table.cases) == 23
    assert ["s0-0-0-0.png" in problem for problem in table.problems] == [True]


def test_no_nan_passes(folder, monkeypatch):
    monkeypatch.setattr(type(LBP), "extract", lambda self, sample: np.full(256, np.nan))
    with pytest.raises(UserError, match=f"s0-0-0-0.png: {LBP.columns()[0]} has no finite value"):
        extract(open_dataset([folder]), [LBP])


def test_the_cache_drops_what_was_used_longest_ago(home):
    vector, limit = np.zeros(1000), 2_000_000
    for batch in range(10):
        with FeatureCache(limit=limit) as cache:
            cache.fetch([b"0 0"])
            for number in range(100):
                cache.store(f"{batch} {number}".encode(), vector)
    with FeatureCache(limit=limit) as cache:
        assert set(cache.fetch([b"0 0", b"0 1", b"9 99"])) == {b"0 0", b"9 99"}
    assert sum(path.stat().st_size for path in (home / "cache").iterdir()) < 1.6 * limit


def test_a_damaged_cache_is_replaced(folder, home, measured):
    extract(open_dataset([folder]), [LBP])
    (path,) = (home / "cache").glob("features*")
    path.write_bytes(b"rubbish" * 1000)
    for _ in range(3):
        assert len(extract(open_dataset([folder]), [LBP]).cases) == 24
    assert len(measured) == 3 * 24
