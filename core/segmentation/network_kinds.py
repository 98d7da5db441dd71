"""What the screening network tells apart, in the order of its outputs."""

from enum import StrEnum

SCREENING_SIDE = 128


class ImageKind(StrEnum):
    CONTRAST_T1 = "contrast-t1"
    PLAIN_T1 = "plain-t1"
    OTHER_SEQUENCE = "other-sequence"
    CT = "ct"
    NOT_BRAIN = "not-brain"
