import csv
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from scipy.spatial.distance import pdist
from skimage import measure

from core.base.errors import UserError
from core.datasets.dataset import Case, Reading
from core.datasets.loading import load_sample
from core.features.sets.radiomics import Radiomics
from core.imaging.sample import Sample

# IBSI's tag for each of our features that it defines too.
IBSI = {
    "shape_{} morph_{}": """MeshVolume volume  VoxelVolume vol_approx  SurfaceArea area_mesh  SurfaceVolumeRatio av
        Sphericity sphericity  Maximum3DDiameter diam  Elongation pca_elongation  Flatness pca_flatness
        MajorAxisLength pca_maj_axis  MinorAxisLength pca_min_axis  LeastAxisLength pca_least_axis""",
    "firstorder_{} stat_{}": """Mean mean  Variance var  Skewness skew  Kurtosis kurt  Median median  Minimum min
        10Percentile p10  90Percentile p90  Maximum max  InterquartileRange iqr  Range range  Energy energy
        MeanAbsoluteDeviation mad  RobustMeanAbsoluteDeviation rmad  RootMeanSquared rms""",
    "firstorder_{} ih_{}": "Entropy entropy  Uniformity uniformity",
    "glcm_{} cm_{}_3D_avg": """MaximumProbability joint_max  JointAverage joint_avg  SumSquares joint_var
        JointEntropy joint_entr  DifferenceAverage diff_avg  DifferenceVariance diff_var  DifferenceEntropy diff_entr
        SumAverage sum_avg  SumEntropy sum_entr  JointEnergy energy  Contrast contrast  Id inv_diff  Idn inv_diff_norm
        Idm inv_diff_mom  Idmn inv_diff_mom_norm  InverseVariance inv_var  Correlation corr  Autocorrelation auto_corr
        ClusterTendency clust_tend  ClusterShade clust_shade  ClusterProminence clust_prom  Imc1 info_corr1
        Imc2 info_corr2""",
    "glrlm_{} rlm_{}_3D_avg": """ShortRunEmphasis sre  LongRunEmphasis lre  LowGrayLevelRunEmphasis lgre
        HighGrayLevelRunEmphasis hgre  ShortRunLowGrayLevelEmphasis srlge  ShortRunHighGrayLevelEmphasis srhge
        LongRunLowGrayLevelEmphasis lrlge  LongRunHighGrayLevelEmphasis lrhge  GrayLevelNonUniformity glnu
        GrayLevelNonUniformityNormalized glnu_norm  RunLengthNonUniformity rlnu  RunPercentage r_perc
        RunLengthNonUniformityNormalized rlnu_norm  GrayLevelVariance gl_var  RunVariance rl_var  RunEntropy rl_entr""",
    "glszm_{} szm_{}_3D": """SmallAreaEmphasis sze  LargeAreaEmphasis lze  LowGrayLevelZoneEmphasis lgze
        HighGrayLevelZoneEmphasis hgze  SmallAreaLowGrayLevelEmphasis szlge  SmallAreaHighGrayLevelEmphasis szhge
        LargeAreaLowGrayLevelEmphasis lzlge  LargeAreaHighGrayLevelEmphasis lzhge  GrayLevelNonUniformity glnu
        GrayLevelNonUniformityNormalized glnu_norm  SizeZoneNonUniformity zsnu  ZonePercentage z_perc
        SizeZoneNonUniformityNormalized zsnu_norm  GrayLevelVariance gl_var  ZoneVariance zs_var
        ZoneEntropy zs_entr""",
    "gldm_{} ngl_{}_3D": """SmallDependenceEmphasis lde  LargeDependenceEmphasis hde  LowGrayLevelEmphasis lgce
        HighGrayLevelEmphasis hgce  SmallDependenceLowGrayLevelEmphasis ldlge  GrayLevelNonUniformity glnu
        SmallDependenceHighGrayLevelEmphasis ldhge  LargeDependenceLowGrayLevelEmphasis hdlge
        LargeDependenceHighGrayLevelEmphasis hdhge  DependenceNonUniformity dcnu  GrayLevelVariance gl_var
        DependenceNonUniformityNormalized dcnu_norm  DependenceVariance dc_var  DependenceEntropy dc_entr""",
    "ngtdm_{} ngt_{}_3D": """Coarseness coarseness  Contrast contrast  Busyness busyness  Complexity complexity
        Strength strength""",
}


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def loaded(image, mask):
    return load_sample(Case(image.name, image, mask), Reading(), volumes_allowed=True)


def measured(sample, **settings):
    features = Radiomics(**settings)
    return dict(zip(features.columns(sample.image.ndim), features.extract(sample).tolist(), strict=True))


def check_reference(ours, row):
    expected = {name: float(value) for name, value in row.items() if name != "image"}
    assert list(ours) == list(expected)
    assert ours == pytest.approx(expected, rel=1e-6, abs=0)


def blob(shape, seed=0):
    random = np.random.default_rng(seed)
    field = ndimage.gaussian_filter(random.random(shape), 2)
    return Sample(random.integers(0, 900, shape).astype(np.int16), field > np.median(field))


def test_all_102_values_equal_pyradiomics_on_20_slices(data):
    masks = {row["image"]: row["mask"] for row in rows_of(data / "cheng/labels.csv")}
    rows = rows_of(data / "reference/pyradiomics/cheng-2d.csv")
    assert len(rows) == 20
    for row in rows:
        check_reference(
            measured(loaded(data / "cheng" / row["image"], data / "cheng" / masks[row["image"]])), row
        )


def test_all_107_values_equal_pyradiomics_on_its_own_volume(data):
    folder = data / "reference/pyradiomics"
    [row] = rows_of(folder / "brain1-3d.csv")
    check_reference(measured(loaded(folder / "brain1_image.nrrd", folder / "brain1_label.nrrd")), row)


def test_the_ibsi_phantom_is_within_tolerance(data):
    folder = data / "reference/ibsi"
    ours = measured(loaded(folder / "phantom.nii.gz", folder / "mask.nii.gz"), bin_width=1)
    ours["firstorder_Kurtosis"] -= 3
    # IBSI takes the sample covariance of the 74 voxels, and PyRadiomics that of the population.
    for axis in ("Major", "Minor", "Least"):
        ours[f"shape_{axis}AxisLength"] *= np.sqrt(74 / 73)
    consensus = {row["tag"]: row for row in rows_of(folder / "values.csv")}
    compared = 0
    for patterns, pairs in IBSI.items():
        name_pattern, tag_pattern = patterns.split()
        for name, tag in np.reshape(pairs.split(), (-1, 2)):
            row = consensus[tag_pattern.format(tag)]
            # IBSI rounds to three significant figures, and most of its tolerances are then zero.
            value = float(f"{ours[name_pattern.format(name)]:.3g}")
            assert value == pytest.approx(float(row["reference value"]), abs=float(row["tolerance"])), row[
                "tag"
            ]
            compared += 1
    assert compared == 102


@given(st.integers(0, 99), st.tuples(*[st.floats(0.4, 5)] * 3))
def test_diameters_equal_the_farthest_vertices_of_scikit_images_mesh(seed, spacing):
    sample = replace(blob((7, 9, 11), seed), spacing=spacing)
    vertices = measure.marching_cubes(np.pad(sample.region, 1), 0.5, spacing=spacing, method="lorensen")[0]
    ours = measured(sample)
    assert ours["shape_Maximum3DDiameter"] == pytest.approx(pdist(vertices).max(), rel=1e-5)
    for axis, name in enumerate(("Slice", "Column", "Row")):
        widest = max(pdist(vertices[vertices[:, axis] == at]).max(initial=0) for at in set(vertices[:, axis]))
        assert ours[f"shape_Maximum2DDiameter{name}"] == pytest.approx(widest, rel=1e-5)


@given(st.integers(0, 99))
def test_a_slices_features_survive_turning_and_mirroring(seed):
    sample = replace(blob((20, 27), seed), spacing=(0.5, 2.0))
    turned = Sample(sample.image.T[::-1], sample.region.T[::-1], (2.0, 0.5))
    assert measured(turned) == pytest.approx(measured(sample), rel=1e-7)


def test_normalising_makes_features_independent_of_the_intensity_scale():
    sample = replace(blob((80, 80)), spacing=(0.5, 0.5))
    scaled = replace(sample, image=sample.image * 7.5 + 40)
    settings = {"normalise": True, "resample_mm": 1.0}
    assert measured(scaled, **settings) == pytest.approx(measured(sample, **settings), rel=1e-5)


def test_resampling_gives_one_lesion_like_features_at_any_pixel_size():
    def disc(step):
        down, right = (np.indices((int(60 / step),) * 2) + 0.5) * step
        return Sample(
            500 + 200 * np.sin(down / 4) * np.cos(right / 5),
            np.hypot(down - 30, right - 30) < 20,
            (step, step),
        )

    fine, coarse = (measured(disc(step), resample_mm=1.0) for step in (0.25, 0.6))
    for name in ("shape2D_MeshSurface", "glcm_Contrast", "glrlm_RunPercentage", "firstorder_Mean"):
        assert fine[name] == pytest.approx(coarse[name], rel=0.05)
    assert fine["shape2D_MeshSurface"] == pytest.approx(np.pi * 400, rel=0.02)


@pytest.mark.parametrize(
    ("inside", "cause"),
    [
        (np.s_[:0], "empty"),
        (np.s_[3, 3], "too small"),
        (np.s_[3, 2:9], "too small"),
        (np.s_[:4, :4], "constant"),
    ],
)
def test_a_mask_with_no_texture_says_why(inside, cause):
    image, region = blob((12, 12)).image, np.zeros((12, 12), bool)
    image[:4, :4] = 80
    region[inside] = True
    with pytest.raises(UserError, match=cause):
        measured(Sample(image, region))


def test_a_mask_may_cover_the_whole_image():
    ours = measured(Sample(blob((10, 12)).image, np.ones((10, 12), bool)))
    assert (ours["shape2D_PixelSurface"], ours["shape2D_MeshSurface"]) == (120, 119.5)


def test_a_bin_count_sets_the_number_of_levels():
    ramp = Sample(np.arange(64.0).reshape(8, 8), np.ones((8, 8), bool))
    assert measured(ramp, bin_count=16)["firstorder_Entropy"] == pytest.approx(4)
