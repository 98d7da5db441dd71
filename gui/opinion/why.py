"""What drove the opinion, and where the lesion lies among each class."""

from PySide6.QtWidgets import QCheckBox, QWidget

from core.opinion import wording
from core.views.colours import label_colour
from gui.observable import Value
from gui.opinion.charts import Bar, Bars, Standings
from gui.opinion.consultation import Consultation
from gui.study import Overlay
from gui.widgets.basics import column, label

_FAMILIES_SHOWN = 6


class WhySection(QWidget):
    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._consultation = consultation
        self.shows_zones = Value(False)
        self.heading = label(role="strong", wrap=True)
        self.zones, self.families, self.standings = Bars("Zones"), Bars("Feature families"), Standings()
        self.zones_heading = label("The measured features, by zone", "heading")
        self.switch = QCheckBox("Show the zones on the image")
        self.switch.toggled.connect(self.shows_zones.set)
        self.setLayout(
            column(
                self.heading,
                label("A hollow bar spoke against it.", "small"),
                self.families,
                self.zones_heading,
                self.switch,
                self.zones,
                label("This lesion (the line) among each class", "heading", wrap=True),
                self.standings,
                spacing=5,
            )
        )
        self.shows_zones.changed.connect(self._overlay)
        consultation.changed.connect(self._show)
        self.hide()

    def _show(self) -> None:
        opinion = self._consultation.opinion
        why = opinion.why if opinion else None
        self.setVisible(why is not None)
        self._overlay()
        if opinion is None or why is None:
            return
        self.heading.setText(f"What spoke for {wording.class_title(opinion.ranked[0][0])}")
        for part in self.zones_heading, self.switch:
            part.setVisible(bool(why.zones))
        self.zones.show_bars(
            [
                Bar(one.title, one.share, f"{one.share:.0%}", label_colour(at + 1))
                for at, one in enumerate(why.zones)
            ]
        )
        self.families.show_bars(
            [Bar(one.title, one.share, f"{one.share:.0%}") for one in why.strongest(_FAMILIES_SHOWN)]
        )
        self.standings.show_standings(why.standings, opinion.judge.classes)

    def _overlay(self) -> None:
        consultation = self._consultation
        opinion, overlay = consultation.opinion, None
        self.switch.setChecked(self.shows_zones.value)
        if (
            self.shows_zones.value
            and not consultation.is_busy
            and opinion
            and opinion.why
            and opinion.zones is not None
        ):
            names = tuple(f"{zone.title} {zone.share:.0%}" for zone in opinion.why.zones)
            overlay = Overlay(opinion.scan.volume.plane, {opinion.index: opinion.zones}, names)
        if overlay or consultation.study.overlay:
            consultation.study.set_overlay(overlay)
