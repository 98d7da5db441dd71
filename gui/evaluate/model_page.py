"""The card of the model that Read classifies with."""

from PySide6.QtWidgets import QStackedWidget

from core.base.words import counted
from core.evaluation.wording import PAPER_WARNING
from core.models.model import Model
from core.reports.methods import recipe_text
from core.reports.scored import figures
from gui.evaluate.captions import Figure, ProtocolLine
from gui.evaluate.filing import Filing
from gui.state import State
from gui.widgets.basics import EmptyState, button, label, page, row
from gui.widgets.confusion import ConfusionMatrix


class ModelPage(QStackedWidget):
    def __init__(self, state: State, filing: Filing) -> None:
        super().__init__()
        self._state = state
        self.title, self.recipe, self.data = (
            label(role="title", wrap=True),
            label(wrap=True),
            label(wrap=True),
        )
        self.heading, self.accuracy = ProtocolLine(), Figure("figure")
        self.matrix = ConfusionMatrix(selectable=False)
        self.save = button("Train and save…", filing.save_model, "primary")
        use = (
            "Read classifies the open slice with this model. Its file holds the recipe, this card, and each training "
            "image's features and tiny thumbnail. It holds no code, and names no file and no patient."
        )
        advice = "Each run gives a model that learns from all of its cases. Or open one that you saved."
        self.addWidget(EmptyState("No model yet", advice, button("Open a model…", filing.open_model)))
        buttons = row(self.save, button("Open a model…", filing.open_model), None)
        parts = self.title, self.recipe, self.data, self.heading, self.accuracy, self.matrix
        self.addWidget(page(*parts, label(use, "small", wrap=True), buttons, spacing=10))
        state.model.follow(self._show)
        state.hide_identity.changed.connect(self._show)

    def _show(self) -> None:
        model: Model | None = self._state.model.value
        self.setCurrentIndex(model is not None)
        if model is None:
            return
        card = model.card
        sizes = ", ".join(f"{size:,} {name}" for name, size in card.class_sizes.items())
        self.title.setText(
            " on ".join(filter(None, [model.recipe.name, self._state.name_for(card.data, "")]))
        )
        self.recipe.setText(recipe_text(model.recipe))
        self.data.setText(
            f"Made on {card.created} from {counted(card.images, 'image')} "
            f"of {counted(card.groups, card.unit)}: {sizes}."
        )
        trusted = card.unit == "patient" and not card.synthetic and PAPER_WARNING not in card.heading
        self.heading.say(card.heading, trusted)
        self.accuracy.say("Accuracy by image", *figures("accuracy", card.scores.overall["accuracy"]))
        self.matrix.set_counts(card.scores.classes, card.scores.confusion)
