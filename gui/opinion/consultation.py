"""The opinion on the open image, kept in step with its outline and the chosen model. No widgets."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QTimer, Signal

from core.imaging.scan import Scan
from core.imaging.volume import Mask
from core.opinion.judge import About, Judge
from core.opinion.opinion import Opinion, default_judge, form_opinion
from core.opinion.outlining import Outline, attributed, outline_scan, screen_scan
from core.opinion.series import choose_series, study_of
from core.opinion.trained import TrainedJudge
from gui.jobs import Job
from gui.observable import Value
from gui.read.desk import Desk
from gui.read.sizes import middle_voxel
from gui.study import Study
from gui.work import Work

_LANE = "opinion"
_SETTLING_MS = 120


class Consultation(QObject):
    changed = Signal()

    def __init__(self, desk: Desk, *, automatic: bool) -> None:
        super().__init__()
        self.state, self.study = desk.state, desk.state.study
        """`study` is that of the chosen pane."""
        self.automatic = Value(automatic)
        self.uses_own_model = False
        self.opinion: Opinion | None = None
        self.about: About | None = None
        self.problem = ""
        self.is_busy = False
        self._desk = desk
        self._prefers_own_model = True
        self._own_judge: Judge | None = None
        self._job: Job | None = None
        self._asked = False
        self._judged_at: object = None
        self._searched: object = None
        # For each image that has had an outline: the network's own, once it is known.
        self._drawn: WeakKeyDictionary[Work, Outline | None] = WeakKeyDictionary()
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._settling.timeout.connect(self._judge)
        for study in desk.library.studies:
            study.opened.connect(partial(self._choose_study, study))
            study.edited.connect(self._on_edited)
            study.moved.connect(self._on_moved)
        desk.active.changed.connect(self._choose_study)
        self.state.model.changed.connect(self._on_model)

    def start(self) -> None:
        self._own_judge = self.state.model.value and TrainedJudge(self.state.model.value)
        self._on_opened()

    @property
    def has_image(self) -> bool:
        return self.study.scan is not None and not self.study.partial

    def ask(self) -> None:
        """An opinion on the study: on its contrast T1 series, unless the open one has an outline."""
        if not self.has_image:
            return
        self._asked = True
        listed = [series for series in self.state.series.value if series.source]
        current = self.study.series
        # A SEG lies on every series of its study, so it does not say which one to judge.
        is_shared = current and current.outlines and not (current.case.mask or self.study.work.revision)
        is_settled = self.study.mask and not is_shared
        is_beside = self._desk.library.compared.study.scan is not None
        if is_settled or is_beside or self.uses_own_model or current is None or current.source is None:
            self._judge()
            return
        sources = study_of(current.source, [series.source for series in listed if series.source])

        def show(index: int) -> None:
            chosen = next((series for series in listed if series.source is sources[index]), current)
            self._desk.library.show(chosen, self._desk.library.main, self._ask_here)

        if len(sources) > 1:
            self._start(partial(choose_series, sources), show, "Choosing the series")
        else:
            self._judge()

    def redraw(self) -> None:
        """Replace the outline with the automatic one, as a step that Undo takes back."""
        if not self.has_image or self.study.scan is None:
            return
        scan = replace(self.study.scan, volumes=(self.study.volume,))

        def done(outline: Outline) -> None:
            if outline.mask.voxels.any() or self.study.mask is None:
                self._adopt(outline)
            else:
                self.state.say("No lesion was found, so the outline stays as it is.")
            self._asked = True
            self._judge(jump_from=self.study.voxel)

        self._start(lambda: outline_scan(scan, screen_scan(scan)), done, "Outlining")

    def use_own_model(self, wanted: bool) -> None:
        self._prefers_own_model = self.uses_own_model = wanted and self._own_judge is not None
        self._asked = True
        self._renew()

    def go_to_lesion(self) -> None:
        opinion = self.opinion
        if opinion is None or opinion.lesion is None or opinion.measurements is None:
            return
        volume, index = opinion.scan.volume, opinion.measurements.slice_index
        self.study.move(middle_voxel(volume, volume.plane, index, opinion.lesion[index]), volume.plane)

    def _ask_here(self) -> None:
        self._asked = True
        self._judge()

    def _choose_study(self, opened: Study | None = None) -> None:
        study = self._desk.study if self._desk.study.scan else self.state.study
        if study is not self.study or study is opened:
            self.study.set_overlay(None)
            self.study = study
            self._on_opened()

    def _on_opened(self) -> None:
        self._asked, self._judged_at = False, None
        self._choose_model()
        # Only a study that has just been opened is searched. After that, the user chooses the series.
        listed = self._desk.library.listed.value
        is_new = (
            self._searched is not listed
            and sum(each.work is not None for each in self.state.series.value) < 2
        )
        self._searched = listed if self.has_image else self._searched
        if self.automatic.value and self.has_image and is_new:
            self.opinion = None
            self.ask()
        else:
            self._asked = self.automatic.value
            self._renew()

    def _on_model(self) -> None:
        model = self.state.model.value
        self._own_judge, self._prefers_own_model = model and TrainedJudge(model), True
        self._choose_model()
        self._asked |= self.uses_own_model
        self._renew()

    def _on_edited(self) -> None:
        if self._asked and self._judged_at != self._position():
            self._judge()

    def _on_moved(self) -> None:
        if (
            self._asked
            and self._judged_at
            and (self._settling.isActive() or self._judged_at != self._position())
        ):
            self._job, self.is_busy = None, True
            self.state.jobs.cancel_lane(_LANE)
            self._settling.start()
            self.changed.emit()

    def _choose_model(self) -> None:
        """A model of the synthetic cohort must not stand between a real study and the bundled model."""
        own = self._own_judge
        self.uses_own_model = bool(
            own and self._prefers_own_model and (self.study.synthetic or not own.synthetic)
        )

    def _renew(self) -> None:
        """What was said no longer holds."""
        self.opinion = self.about = None
        if self._asked and self.has_image:
            self._judge()
        else:
            judge = self._judge_source(synthetic=False)
            self._start(lambda: judge().about, partial(setattr, self, "about"), "")

    def _judge_source(self, synthetic: bool) -> Callable[[], Judge]:
        own = self._own_judge if self.uses_own_model else None
        return lambda: own or default_judge(synthetic)

    def _position(self) -> tuple[int, int, int | None]:
        """All that an opinion depends on, within one image."""
        study = self.study
        follows_slice = self.uses_own_model and study.plane is study.volume.plane
        return study.work.revision, study.volume_index, study.index() if follows_slice else None

    def _judge(self, jump_from: tuple[int, int, int] | None = None) -> None:
        study = self.study
        if not self.has_image or study.scan is None:
            return
        scan, mask, case = replace(study.scan, volumes=(study.volume,)), study.mask_copy(), study.case
        is_outlined = mask is not None or study.work in self._drawn
        drawn = self._drawn.setdefault(study.work, None) if is_outlined else None
        judge = self._judge_source(study.synthetic)
        self._judged_at = position = self._position()
        jump_from = jump_from if is_outlined else study.voxel

        def work() -> tuple[Opinion, About, Outline | None]:
            own = drawn or (_own_outline(scan, mask) if mask else None)
            outline = attributed(mask or Mask.empty_like(scan.volume), own) if is_outlined else None
            opinion = form_opinion(scan, outline, judge(), case, position[2])
            # Worked out here, so that showing them costs the window nothing.
            _ = opinion.measurements, opinion.zones
            return opinion, opinion.judge.about, own

        def done(result: tuple[Opinion, About, Outline | None]) -> None:
            self.opinion, self.about, own = result
            if own:
                self._drawn[study.work] = own
            if not is_outlined and self.opinion.outline:
                self._adopt(self.opinion.outline)
            if study.voxel == jump_from:
                self.go_to_lesion()

        self._start(work, done, "" if is_outlined else "Forming an opinion")

    def _adopt(self, outline: Outline) -> None:
        self._drawn[self.study.work] = outline
        if outline.mask.voxels.any():
            # The opinion is already of this outline, so the edit asks for no new one.
            asked, self._asked = self._asked, False
            self.study.set_mask(replace(outline.mask, voxels=outline.mask.voxels.copy()), drawn=False)
            self._asked, self._judged_at = asked, self._position()

    def _start(self, work: Callable[[], object], done: Callable[..., object], title: str) -> None:
        is_over = False

        def succeeded(result: object) -> None:
            nonlocal is_over
            is_over = True
            done(result)

        def failed(message: str) -> None:
            self.problem = message

        def finished() -> None:
            if self._job is job:
                # A cancelled opinion must not leave the last one standing for another outline.
                self.opinion = self.opinion if is_over else None
                self.is_busy = False
                self.changed.emit()

        self._job = None
        self._settling.stop()
        self.problem, self.is_busy = "", self.has_image and (self._asked or bool(title))
        self._job = job = self.state.jobs.start(
            work, succeeded, lane=_LANE, title=title, failed=failed, finished=finished
        )
        self.changed.emit()


def _own_outline(scan: Scan, mask: Mask) -> Outline | None:
    """What the network draws, where this mask could be that: saved, and then opened again."""
    return (
        outline_scan(scan, screen_scan(scan))
        if mask.voxels.max() == 1 and not scan.header.synthetic
        else None
    )
