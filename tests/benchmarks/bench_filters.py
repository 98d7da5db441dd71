"""LBP, HOG, Gabor and the bilateral filter, on a real slice. Both sides start from the same 8-bit pixels."""

from functools import partial

from harness import Row

OPENCV = ("opencv-python-headless==4.*", "pillow")
GABOR_ANGLES = (0, 36, 72, 108, 144)
PYRAMID = (112, 56, 28)


def slice_of(data, side):
    import numpy as np
    from PIL import Image

    picture = Image.open(data / "cheng/images/1.jpg").convert("L")
    return np.array(picture.resize((side, side), Image.Resampling.BILINEAR))


def opencv():
    import cv2

    cv2.setNumThreads(1)
    return cv2


def our_lbp(data):
    from core.transforms.lbp import lbp_histogram
    from core.transforms.lbp_variants import PATTERNS

    pixels = slice_of(data, 256)
    return lambda: [lbp_histogram(pixels, variant) for variant in PATTERNS]


def numpy_lbp(data):
    import numpy as np

    from core.transforms.lbp_variants import PATTERNS, REACH

    pixels = slice_of(data, 256)

    def histogram(variant):
        rows, columns = REACH[variant]

        def shifted(down, right):
            return pixels[rows + down : 256 - rows + down, columns + right : 256 - columns + right]

        codes = np.zeros(shifted(0, 0).shape, np.uint8)
        for first, second in PATTERNS[variant].pairs:
            codes += codes
            codes |= (shifted(*first) > shifted(*second)).view(np.uint8)
        return np.bincount(codes.ravel(), minlength=256)

    def call():
        return [histogram(variant) for variant in PATTERNS]

    assert np.array_equal(call(), our_lbp(data)())
    return call


def our_hog(data):
    from core.transforms.hog import hog
    from core.transforms.pyramid import cut_patches

    levels = [slice_of(data, side) for side in PYRAMID]
    return lambda: hog(cut_patches(levels, 28))


def opencv_hog(data):
    """A 24² window holds the three whole cells of a 28² patch. One call a level is its fastest way."""
    descriptor = opencv().HOGDescriptor((24, 24), (16, 16), (8, 8), (8, 8), 9)
    levels = [slice_of(data, side) for side in PYRAMID]

    def call():
        return [descriptor.compute(level, (28, 28)) for level in levels]

    assert sum(values.size for values in call()) == 3024
    return call


def our_gabor(data):
    from core.transforms.gabor import gabor_bank

    return partial(gabor_bank, slice_of(data, 256), 8.0, GABOR_ANGLES)


def opencv_gabor(data):
    """The same 29×29 filters, built beforehand."""
    import numpy as np

    cv2, pixels = opencv(), slice_of(data, 256)
    pairs = [
        [
            cv2.getGaborKernel((29, 29), 4.48, np.radians(angle), 8.0, 1.0, phase, cv2.CV_32F)
            for phase in (0, np.pi / 2)
        ]
        for angle in GABOR_ANGLES
    ]
    return lambda: [
        cv2.magnitude(*(cv2.filter2D(pixels, cv2.CV_32F, part) for part in pair)) for pair in pairs
    ]


def our_bilateral(data):
    from core.transforms.denoising import bilateral

    return partial(bilateral, slice_of(data, 256), 2.0, 15.0)


def opencv_bilateral(kind, data):
    return partial(opencv().bilateralFilter, slice_of(data, 256).astype(kind), 9, 15.0, 2.0)


ROWS = [
    Row("nine LBP variants with histograms, 256²", our_lbp, numpy_lbp, "plain NumPy"),
    Row("PFP-HOG descriptors, 21 patches", our_hog, opencv_hog, "OpenCV 4", peer_needs=OPENCV),
    Row("five complex Gabor filters, 256²", our_gabor, opencv_gabor, "OpenCV 4", peer_needs=OPENCV),
    *(
        Row(
            "bilateral filter, 9×9, 256²",
            our_bilateral,
            partial(opencv_bilateral, kind),
            f"OpenCV 4, {kind}",
            peer_needs=OPENCV,
        )
        for kind in ("uint8", "float32")
    ),
]
