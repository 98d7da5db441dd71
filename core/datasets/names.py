"""What the names of files and folders say: masks, splits, classes and patients."""

import re
import unicodedata
from typing import Literal

Part = Literal["", "train", "test"]


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SURE_MASK_WORDS = _set("mask masks seg segs segm segmentation segmentations groundtruth")
# Images are sometimes named so too: these make a file a mask only where it has an image to outline.
_LIKELY_MASK_WORDS = _set("label labels gt roi rois annotation annotations outline outlines truth")
_MASK_WORDS = _SURE_MASK_WORDS | _LIKELY_MASK_WORDS
_MASK_QUALIFIERS = _set("ground tumor tumour lesion binary manual")
_IMAGE_WORDS = _set("image images img imgs scan scans slice slices volume volumes")
_TRAIN_WORDS = _set("train training tr")
_TEST_WORDS = _set("test testing ts val valid validation eval holdout")
_ACQUISITION_WORDS = _set("axial coronal sagittal ax cor sag t1 t2 t1c t1ce t1w t2w flair")
_PLAIN_WORDS = (
    _IMAGE_WORDS
    | _ACQUISITION_WORDS
    | _set(
        "data dataset set sets files raw original originals all brain mri mr anat dicom dcm nifti nii png jpg jpeg "
        "tif tiff mat pred unlabeled unlabelled"
    )
)
_CLASS_WORDS = _set(
    "glioma gliomas meningioma meningiomas pituitary adenoma glioblastoma gbm astrocytoma oligodendroglioma "
    "metastasis metastases schwannoma lymphoma hgg lgg high low grade benign malignant tumor tumour tumors "
    "tumours tumorous notumor notumour cancer lesion normal abnormal healthy control controls none non no yes "
    "positive negative"
)
_PATIENT = re.compile(
    r"(?:^|[\W_])(?:patient|pat|pt|p|subject|subj|sub|case|id)[\W_]*\d|\d{3}", re.IGNORECASE
)
_NUMBERED_CLASS = re.compile(r"(?:class|category|grade|type)[\W_]*\d+", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"anon(?:ymous|ymi[sz]ed)?|unknown|none|null|nan|#?n/?a|removed|no ?id|[-?.]+", re.IGNORECASE
)


def words(name: str) -> list[str]:
    """In lower case, split at punctuation and inside camelCase."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def stem(name: str) -> str:
    return re.sub(r"(?:\.[a-z]\w{1,4})?(?:\.gz)?$", "", name, count=1, flags=re.IGNORECASE)


def natural_order(name: str) -> list[str]:
    """A sort key under which 2 comes before 10."""
    return [re.sub(r"\d+", lambda number: number[0].zfill(24), name.casefold()), name]


def _subject_words(name: str) -> list[str]:
    """The words of a file's name, with a number that is run into a known word split off."""
    found: list[str] = []
    for word in words(name):
        pieces = re.findall(r"\d+|\D+", word)
        found += pieces if (_MASK_WORDS | _IMAGE_WORDS).intersection(pieces) else [word]
    return found


def mask_hint(file_stem: str) -> Literal["", "likely", "sure"]:
    found = _subject_words(file_stem)
    return "sure" if _SURE_MASK_WORDS & set(found) else "likely" if _MASK_WORDS & set(found) else ""


def subject(name: str) -> str:
    """What an image's name and its mask's have in common: `12` for `img_012` and for `12_tumor_mask`."""
    kept = (word for word in _subject_words(name) if word not in _MASK_WORDS and word not in _IMAGE_WORDS)
    return " ".join(word.lstrip("0") or "0" for word in kept if word not in _MASK_QUALIFIERS)


def is_mask_folder(name: str) -> bool:
    found = set(words(name))
    if found & _IMAGE_WORDS and found & {"and", "with"}:
        return False
    return bool(found & _SURE_MASK_WORDS or (found & _MASK_WORDS and only_says_masks(name)))


def only_says_masks(name: str) -> bool:
    """True of `train_masks`, and not of `lgg-mri-segmentation`, which may name a whole study."""
    return set(words(name)) <= _MASK_WORDS | _MASK_QUALIFIERS | _TRAIN_WORDS | _TEST_WORDS


def part_named(name: str) -> Part:
    """The side of a split that a folder or a table's cell names. Validation data counts as test data."""
    found = set(words(name))
    if not found <= _TRAIN_WORDS | _TEST_WORDS | _PLAIN_WORDS | _MASK_WORDS:
        return ""
    return "train" if found & _TRAIN_WORDS else "test" if found & _TEST_WORDS else ""


def is_plain_folder(name: str) -> bool:
    """One that names neither a class nor a patient, such as `Training`, `images`, `axial` or `fold_2`."""
    found = words(name)
    is_fold = re.fullmatch(r"fold ?\d+", " ".join(found))
    return bool(part_named(name) or is_fold or (found and set(found) <= _PLAIN_WORDS))


def is_acquisition_name(name: str) -> bool:
    return bool(_ACQUISITION_WORDS.intersection(words(name)))


def is_class_name(name: str) -> bool:
    """Classes may have any name. These well-known ones settle which level of a deep tree holds them."""
    found = set(words(name))
    return (bool(found) and found <= _CLASS_WORDS) or bool(_NUMBERED_CLASS.fullmatch(name))


def is_patient_name(name: str) -> bool:
    return bool(_PATIENT.search(name))


def real_id(patient: str) -> str:
    """Empty for what stands in for an ID, such as `Anonymous` or `n/a`."""
    return "" if _PLACEHOLDER.fullmatch(patient.strip()) else patient.strip()


def identity_key(name: str) -> str:
    """Equal for the ways that one ID gets typed, such as `P 007` and `p7`."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"(?<!\d)0+(?=\d)|(?<=[^\W\d])[\s_-]+(?=\d)", "", folded)
