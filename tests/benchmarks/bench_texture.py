"""Radiomics, sliding-window GLCM maps and the Slantlet transform."""

import os
from functools import partial

from harness import Row

GLCM_MAPS = """
    Autocorrelation ClusterProminence ClusterShade ClusterTendency Contrast Correlation DifferenceAverage
    DifferenceEntropy DifferenceVariance Id Idm Idmn Idn Imc1 Imc2 InverseVariance JointAverage JointEnergy
    JointEntropy MaximumProbability SumAverage SumEntropy SumSquares
"""


def cheng_slice(data):
    import numpy as np
    from PIL import Image

    pixels = np.array(Image.open(data / "cheng/images/1.jpg").convert("L"))
    return pixels, np.array(Image.open(data / "cheng/masks/1.png").convert("L")) > 0


def whole_head(data):
    pixels, _ = cheng_slice(data)
    return pixels, pixels > 20


def brats_volume(data):
    import nibabel
    import numpy as np

    image, labels = (
        np.ascontiguousarray(
            np.asarray(nibabel.load(data / f"nifti/brats/Brats17_2013_2_1_{part}.nii.gz").dataobj).T
        )
        for part in ("t1ce", "seg")
    )
    return image, labels > 0


def our_radiomics(load, data):
    from core.features.sets.radiomics import Radiomics
    from core.imaging.sample import Sample

    return partial(Radiomics().extract, Sample(*load(data)))


def pictologics_radiomics(load, data):
    """Only the families that we compute, on arrays that are already in its own types."""
    os.environ["PICTOLOGICS_DISABLE_WARMUP"] = "1"
    import numpy as np
    from pictologics import Image, RadiomicsPipeline

    image, mask = (
        Image(np.atleast_3d(array).astype(kind), spacing=(1.0, 1.0, 1.0), origin=(0.0, 0.0, 0.0))
        for array, kind in zip(load(data), (np.float64, np.uint8), strict=True)
    )
    families = ["intensity", "morphology", "glcm", "glrlm", "glszm", "ngtdm", "ngldm"]
    steps = [
        {"step": "discretise", "params": {"method": "FBS", "bin_width": 25.0, "min_val": 0.0}},
        {"step": "extract_features", "params": {"families": families}},
    ]
    pipeline = RadiomicsPipeline(load_standard=False).add_config("timed", steps)

    def call():
        features = pipeline.run(image, mask, config_names=["timed"])["timed"]
        assert features.count() > 100
        return features

    return call


def middle_square(data):
    return cheng_slice(data)[0][192:320, 192:320].copy()


def our_maps(data):
    from core.features.matrices.levels import bins_of_width
    from core.features.matrices.maps import glcm_maps

    pixels = middle_square(data)
    return lambda: glcm_maps(bins_of_width(pixels, 25), GLCM_MAPS.split(), 5)


def flash_maps(data):
    """Its map routine alone: `execute` would also write an HDF5 file."""
    import numpy as np
    import SimpleITK
    from flash_radiomics import RadiomicsFeatureExtractor
    from flash_radiomics.voxel import compute_native_voxel_features

    pixels = middle_square(data)
    image, mask = (SimpleITK.GetImageFromArray(array) for array in (pixels, np.ones_like(pixels)))
    extractor = RadiomicsFeatureExtractor(backend="cpu", num_threads=1, binWidth=25, kernelRadius=2)
    extractor.disableAllFeatures()
    extractor.enableFeaturesByName(glcm=GLCM_MAPS.split())

    def call():
        maps = compute_native_voxel_features(extractor, image, mask, "original", **extractor.settings)
        assert len(maps) == 23
        return maps

    return call


def our_slantlet(data):
    from core.transforms.slantlet import slantlet

    return partial(slantlet, cheng_slice(data)[0], 2)


def matrix_slantlet(data):
    """In float32, as ours is, with the matrix built beforehand."""
    import numpy as np

    from core.transforms.slantlet import filter_bank

    pixels = cheng_slice(data)[0].astype(np.float32)
    side = len(pixels)
    rows = [
        np.roll(np.pad(taps, (0, side - len(taps))), start)
        for _, taps, shift in filter_bank(2)
        for start in range(0, side, shift)
    ]
    matrix = np.array(rows, np.float32)
    return lambda: matrix @ pixels @ matrix.T


ROWS = [
    Row(
        f"radiomics with shape, {name}",
        partial(our_radiomics, load),
        partial(pictologics_radiomics, load),
        "pictologics 0.9",
        peer_needs=("pictologics==0.9.*", "pillow", "nibabel"),
        peer_python="3.12",
    )
    for name, load in (
        ("4,600 px lesion", cheng_slice),
        ("97,000 px head", whole_head),
        ("61,000 voxels", brats_volume),
    )
] + [
    Row(
        "23 GLCM maps, 5×5 window, 128²",
        our_maps,
        flash_maps,
        "flash-radiomics",
        peer_needs=(
            "flash-radiomics==1.*",
            "numpy",
            "h5py",
            "SimpleITK",
            "pykwalify",
            "PyWavelets",
            "scipy",
            "scikit-image",
            "scikit-learn",
            "trimesh",
            "pillow",
        ),
    ),
    Row("Slantlet, two scales, 512²", our_slantlet, matrix_slantlet, "the matrix product"),
]
