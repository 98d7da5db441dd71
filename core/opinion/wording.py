"""What an opinion says, in the window, the report and the commands alike."""

from core.base.words import listed
from core.imaging.measuring import Lesion
from core.imaging.wording import area_text, volume_text
from core.opinion.judge import Judge
from core.segmentation.network_kinds import ImageKind

NOT_A_DEVICE = "Not a medical device. For research and teaching: it does not replace a radiologist's reading."
LOOK_ALIKES = "metastasis, lymphoma, abscess, schwannoma or changes after treatment"
MAX_NOTE_LETTERS = 1500
SYNTHETIC_ONLY = "this model learned from synthetic images, so it gives no verdict on a real scan"
DEMONSTRATION = (
    "Demonstration: the model learned from synthetic images, and says nothing about real patients."
)
HELD_OUT = "The model learned from this image, so this comes from a fit that left its patient out."
CLEARS_NOBODY = "Finding nothing clears nobody."

NO_LESION = "no lesion was found, which does not rule one out"
EMPTY_OUTLINE = "the outline is empty, so there is no lesion to judge"
FAINT = "it is unsure that what it outlined is a lesion"
STRANGE = "this is unlike the cases that the model learned from"
UNLIKE = {
    ImageKind.NOT_BRAIN: "this does not look like an MRI of a brain",
    ImageKind.CT: "this looks like CT, which the model did not learn from",
    ImageKind.OTHER_SEQUENCE: "this looks like another sequence than the model learned from",
    ImageKind.PLAIN_T1: "this looks like T1 with no contrast, which the model did not learn from",
    ImageKind.CONTRAST_T1: "this looks like contrast T1, which the model did not learn from",
}
KIND_NAMES = {
    ImageKind.CONTRAST_T1: "contrast T1",
    ImageKind.PLAIN_T1: "T1 with no contrast",
    ImageKind.OTHER_SEQUENCE: "other MRI sequences",
    ImageKind.CT: "CT",
    ImageKind.NOT_BRAIN: "images other than brain MRI",
}
_COUNTS = {2: "two", 3: "three", 4: "four", 5: "five"}


def several(count: int) -> str:
    return f"there are several lesions ({count}), and the model learned from single ones"


def unsure(first: str, second: str) -> str:
    return f"it is unsure between {class_title(first)} and {class_title(second)}"


def class_title(name: str) -> str:
    return "pituitary tumour" if name == "pituitary" else name


def any_of(classes: tuple[str, ...]) -> str:
    return listed(map(class_title, classes), "or")


def condition(classes: tuple[str, ...]) -> str:
    count = _COUNTS.get(len(classes), len(classes))
    return f"if it is one of these {count}: {any_of(classes)}"


def caveat(judge: Judge) -> str:
    """For many answers at once."""
    text = f"An answer holds only {condition(judge.classes)}. {judge.about.cannot_tell} {CLEARS_NOBODY}"
    return f"{DEMONSTRATION} {text}" if judge.synthetic else text


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].rstrip('.')}."


def percent(probability: float) -> str:
    """Never 0% or 100%: no test set is large enough to show either."""
    return ">99%" if probability > 0.99 else "<1%" if probability < 0.01 else f"{probability:.0%}"


def measurements(lesion: Lesion) -> dict[str, str]:
    section, unit = lesion.section, lesion.section.unit
    rows = {
        "Diameters": f"{section.longest.length:.0f} × {section.perpendicular.length:.0f} {unit}",
        "Area": area_text(section.area, unit),
    }
    return rows if lesion.volume is None else rows | {"Volume": volume_text(lesion.volume)}


def outline_origin(is_automatic: bool) -> str:
    return (
        "From the automatic outline: check it." if is_automatic else "From the outline as given or corrected."
    )
