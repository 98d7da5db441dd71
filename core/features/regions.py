"""What a masked region needs before its texture can be measured."""

import numpy as np

from core.base.errors import UserError


def refuse_constant(values: np.ndarray) -> None:
    if values.min() == values.max():
        raise UserError(
            f"the masked region is constant, so it has no texture: every value is {values.flat[0]:g}"
        )
