"""Small files written with pydicom, nibabel, Pillow and h5py, so that no test leans on our own writers."""

import h5py
import nibabel
import numpy as np
import pydicom
from PIL import Image
from pydicom import uid

AXIAL = (1, 0, 0, 0, 1, 0)


def ramp(*shape, dtype=np.uint16):
    """No two voxels are equal."""
    return np.arange(1, np.prod(shape) + 1).reshape(shape).astype(dtype)


def noise(seed, shape=(48, 48)):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


def dicom_header(pixels, **tags):
    """A tag given as None is left out."""
    dataset = pydicom.Dataset()
    dataset.file_meta = pydicom.FileMetaDataset()
    dataset.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
    usual = {
        "SOPClassUID": uid.MRImageStorage,
        "SOPInstanceUID": uid.generate_uid(),
        "StudyInstanceUID": "1.2.3",
        "SeriesInstanceUID": "1.2.3.4",
        "FrameOfReferenceUID": "1.2.3.5",
        "Modality": "MR",
        "PatientName": "Surname^Given",
        "PatientID": "ID-4711",
        "SeriesNumber": 1,
        "ImageOrientationPatient": AXIAL,
        "ImagePositionPatient": (0, 0, 0),
        "PixelSpacing": (0.5, 0.75),
        "SliceThickness": 2,
        "Rows": pixels.shape[-2],
        "Columns": pixels.shape[-1],
        "SamplesPerPixel": 1,
        "PhotometricInterpretation": "MONOCHROME2",
        "BitsAllocated": 8 * pixels.itemsize,
        "BitsStored": 8 * pixels.itemsize,
        "HighBit": 8 * pixels.itemsize - 1,
        "PixelRepresentation": int(pixels.dtype.kind == "i"),
        "PixelData": pixels.tobytes(),
    }
    for keyword, value in (usual | tags).items():
        if isinstance(value, tuple | np.ndarray):
            value = [round(float(each), 8) for each in value]
        if value is not None:
            setattr(dataset, keyword, value)
    return dataset


def save_dicom(path, dataset):
    path.parent.mkdir(parents=True, exist_ok=True)
    dataset.save_as(path, enforce_file_format=True)
    return path


def write_series(folder, voxels, positions=None, name="IM", each=lambda index: {}, **tags):
    """One file a slice, in the slices' order. Names and instance numbers run the other way."""
    positions = [(0, 0, 2 * index) for index in range(len(voxels))] if positions is None else positions
    files = []
    for index, (pixels, position) in enumerate(zip(voxels, positions, strict=True)):
        number = len(voxels) - index
        own = {"ImagePositionPatient": tuple(position), "InstanceNumber": number} | tags | each(index)
        files.append(save_dicom(folder / f"{name}{number:03}", dicom_header(pixels, **own)))
    return files


def item(**tags):
    """A sequence of one item."""
    dataset = pydicom.Dataset()
    dataset.update(tags)
    return [dataset]


def write_nifti(path, ijk, affine=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    nibabel.Nifti1Image(ijk, np.diag([-1, -1, 2, 1]) if affine is None else affine).to_filename(path)
    return path


def write_picture(path, pixels, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, **options)
    return path


def write_matlab(path, arrays):
    """Version 7.3: HDF5 after a block of text, with every array transposed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, array in arrays.items():
            file[name] = np.atleast_2d(array).T
    with path.open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file")
    return path


def write_cheng(path, pixels, label=1, patient="100360"):
    fields = {
        "image": pixels.astype(np.int16),
        "tumorMask": (pixels > 200).astype(np.uint8),
        "label": float(label),
        "PID": np.array([ord(letter) for letter in patient], np.uint16),
    }
    return write_matlab(path, {f"cjdata/{name}": array for name, array in fields.items()})
