"""A cell of a texture matrix, and the pixels that it counts."""

from collections.abc import Callable
from functools import partial

from core.base.words import counted
from core.imaging.volume import Slice
from core.views.catalogue import Picture
from core.views.kinds.matrices import GlcmMatrixView, MatrixView, RunLengthMatrixView
from gui.learn.panes import PointPane
from gui.learn.stage import ImageStage
from gui.state import State
from gui.widgets.basics import column, label, row

_KINDS: dict[str, Callable[..., MatrixView]] = {
    "Co-occurrence": partial(GlcmMatrixView, symmetric=False),
    "Run lengths": RunLengthMatrixView,
}


class MatrixLesson(ImageStage):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.kind = self.add_choice("Matrix", dict.fromkeys(_KINDS))
        self.levels = self.add_choice("Levels", {str(count): count for count in (8, 16, 32)})
        self.direction = self.add_choice("Direction", {"→": "0", "↗": "45", "↑": "90", "↖": "135"})
        self.slice_pane, self.matrix_pane = self.pane("Slice"), PointPane("Matrix")
        self.slice_pane.fill_labels = True
        self.reading = label(role="strong")
        self.set_content(column(row(self.matrix_pane, self.slice_pane), self.reading))
        self.matrix_pane.picked.connect(self._trace)

    def computation(self) -> Callable[[Slice], tuple[MatrixView, Picture]]:
        view = _KINDS[self.kind.currentText()](
            levels=self.levels.currentData(), direction=self.direction.currentData(), region="head"
        )
        return lambda image: (view, view.render(image))

    def present(self) -> None:
        image, (view, matrix) = self.result
        self.show_slice(self.slice_pane, image)
        self.matrix_pane.caption = view.caption()
        self.matrix_pane.show_picture(matrix)
        self.matrix_pane.offer_pixels(first=(view.levels // 3, view.levels // 3 + 1))
        self._trace()

    def _trace(self) -> None:
        image, (view, matrix) = self.result
        level, other = self.matrix_pane.cell
        count = matrix.values[level, other]
        if isinstance(view, RunLengthMatrixView):
            length = f"{other + 1}{' or more' if other + 1 == view.longest else ''}"
            self.reading.setText(f"{counted(count, 'run')} of level {level + 1} with a length of {length}.")
        else:
            self.reading.setText(
                f"{counted(count, 'pixel')} of level {level + 1} (orange) with a neighbour of level {other + 1} (blue)."
            )
        work = partial(view.pixels_in_cell, image, level, other)
        self.state.jobs.start(work, self.slice_pane.show_labels, lane=self.slice_pane)
