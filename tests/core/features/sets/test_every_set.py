import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from core.base.errors import UserError
from core.features.catalogue import FEATURE_SETS
from core.imaging.sample import Sample

COUNTS = {
    "lbp": 256,
    "circular-lbp": 10,
    "mmtf": 68,
    "ns-slt": 22,
    "radiomics": 102,
    "pfp-hog": 3024,
    "log-gabor": 384,
}
shapes = array_shapes(min_dims=2, max_dims=2, max_side=24)
samples = shapes.flatmap(
    lambda shape: st.builds(Sample, arrays(np.int16, shape) | arrays(np.uint8, shape), arrays(bool, shape))
)


@pytest.mark.parametrize(("name", "count"), COUNTS.items())
def test_each_column_has_its_own_name_and_a_finite_value(head, name, count):
    features = FEATURE_SETS[name]()
    for region in (head.lesion, np.ones((256, 256), bool)):
        values = features.extract(Sample(head.pixels, region))
        assert len(set(features.columns())) == len(values) == count
        assert np.isfinite(values).all()


@pytest.mark.parametrize("name", sorted(COUNTS.keys() - {"radiomics"}))
def test_the_same_picture_gives_the_same_values_at_8_and_16_bits(head, name):
    features = FEATURE_SETS[name]()
    shallow, deep = (
        features.extract(Sample(pixels, head.lesion))
        for pixels in (head.pixels, head.pixels * np.uint16(257))
    )
    np.testing.assert_allclose(deep, shallow, rtol=1e-4, atol=1e-6)


@pytest.mark.parametrize("name", COUNTS)
@settings(max_examples=20)
@given(samples)
def test_any_sample_gives_finite_values_or_a_reason(name, sample):
    try:
        values = FEATURE_SETS[name]().extract(sample)
    except UserError as error:
        assert any(cause in str(error) for cause in ("empty", "too small", "constant", "no head"))
    else:
        assert np.isfinite(values).all()


@pytest.mark.parametrize(
    "family", ["lbp:variant=nlbp-2", "radiomics", "ns-slt", "mmtf:region=mask", "log-gabor:grid=1"]
)
def test_any_family_fills_the_pyramid(head, family):
    features = FEATURE_SETS["pfp-hog"](family=family)
    values = features.extract(Sample(head.pixels))
    assert len(set(features.columns())) == len(values)
    assert np.isfinite(values).all()
    assert values.reshape(21, -1)[5].any()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("pfp-hog:sizes=100", "multiple"),
        ("pfp-hog:cell=16", "cell"),
        ("pfp-hog:family=lpb", "lbp"),
        ("lbp:varient=x", "variant"),
    ],
)
def test_bad_settings_name_the_key(text, named):
    with pytest.raises(UserError, match=named):
        FEATURE_SETS.from_text(text)
