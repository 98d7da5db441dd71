"""Opening files. A series is timed from its folder to its voxels, headers and sorting included."""

import atexit
import shutil
import tempfile
from functools import partial
from pathlib import Path

from harness import Row

SLICES = 500
SIMPLEITK = ("SimpleITK", "numpy", "pydicom")
BRATS = "nifti/brats/Brats17_2013_2_1_t1ce.nii.gz"


def write_series(data, side):
    """A real slice under a real scanner's header, with its 150 elements and its private blocks."""
    import numpy as np
    import pydicom

    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    dataset = pydicom.dcmread(min((data / "dicom/mosaic/ax").iterdir()))
    pixels = pydicom.dcmread(data / "dicom/brain-t1/N2D_0199.dcm").pixel_array
    dataset.ImageType = ["ORIGINAL", "PRIMARY", "M", "ND"]
    dataset.ImageOrientationPatient = [1, 0, 0, 0, 1, 0]
    dataset.Rows = dataset.Columns = side
    dataset.PixelData = np.resize(pixels, (side, side)).astype("<u2").tobytes()
    for index in range(SLICES):
        dataset.SOPInstanceUID = dataset.file_meta.MediaStorageSOPInstanceUID = pydicom.uid.generate_uid()
        dataset.InstanceNumber = index + 1
        dataset.ImagePositionPatient = [-120, -120, index / 2]
        dataset.save_as(folder / f"{index * 7 % SLICES}.dcm")
    return folder


def our_series(data, side):
    from core.io.reading import read_scan

    return partial(read_scan, write_series(data, side))


def simpleitk_series(data, side):
    import SimpleITK

    folder = str(write_series(data, side))
    return lambda: SimpleITK.ReadImage(SimpleITK.ImageSeriesReader.GetGDCMSeriesFileNames(folder))


def our_nifti(data):
    from core.io.reading import read_scan

    return partial(read_scan, data / BRATS)


def simpleitk_nifti(data):
    import SimpleITK

    return partial(SimpleITK.ReadImage, str(data / BRATS))


def our_cases(data):
    from core.datasets.loading import load_sample
    from core.datasets.opening import open_dataset

    def load():
        dataset = open_dataset([data / "cheng"])
        for case in dataset.cases:
            load_sample(case, dataset.reading, volumes_allowed=True)

    return load


def pillow_cases(data):
    import numpy as np
    from PIL import Image

    paths = list(data.glob("cheng/*/*"))
    return lambda: [np.asarray(Image.open(path)).shape for path in paths]


ROWS = [
    *(
        Row(
            f"DICOM series, {SLICES} files of {side}²",
            partial(our_series, side=side),
            partial(simpleitk_series, side=side),
            "SimpleITK",
            peer_needs=SIMPLEITK,
        )
        for side in (256, 512)
    ),
    Row("NIfTI, 240 × 240 × 155, gzip", our_nifti, simpleitk_nifti, "SimpleITK", 1, SIMPLEITK),
    Row("Cheng's slices and masks, from its table", our_cases, pillow_cases, "Pillow, decoding alone", 0.8),
]
