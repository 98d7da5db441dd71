"""A recipe: which features, which selection, which classifier."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, Self

import msgspec
from msgspec import Meta

from core.base.errors import UserError, naming
from core.base.settings import AnySettings, Settings, parse_settings, unknown
from core.features.catalogue import FEATURE_SETS, FeatureSet
from core.learning.catalogue import CLASSIFIERS, SELECTORS, Classifier, Selector
from core.recipes.classes import Classes

if TYPE_CHECKING:
    from core.learning.learner import Learner

FORMAT_VERSION = 1


class PaperProtocol(Settings, frozen=True):
    """How the recipe's paper evaluated it, as we read it. Images are split with no regard to patients."""

    folds: Annotated[int, Meta(ge=2, le=100)] = 10
    test_fraction: Annotated[
        float, Meta(ge=0, le=0.9, description="Above 0, one split of this size replaces the folds.")
    ] = 0.0
    resample: Annotated[bool, Meta(description="Draw the images with replacement before splitting.")] = False
    select_on_all: Annotated[bool, Meta(description="Select features before splitting.")] = False


class Grid(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The paper's table of results: feature settings down, classifiers across."""

    vary: dict[str, list[Any]] = {}
    classifiers: list[str] = []


class _Document(msgspec.Struct):
    """A recipe as TOML or JSON holds it."""

    features: list[dict[str, Any]] | dict[str, Any] = []
    classifier: dict[str, Any] | str = ""
    selectors: list[dict[str, Any]] | dict[str, Any] = []
    version: int = FORMAT_VERSION
    name: str = "recipe"
    title: str = ""
    description: str = ""
    table_columns: list[str] = []
    classes: dict[str, Any] = {}
    paper: dict[str, Any] = {}
    grid: Grid = msgspec.field(default_factory=Grid)


@dataclass(frozen=True)
class Recipe:
    name: str
    features: tuple[FeatureSet, ...]
    classifier: Classifier
    selectors: tuple[Selector, ...] = ()
    title: str = ""
    description: str = ""
    table_columns: tuple[str, ...] = ()
    """Numeric columns of the data set's table that join the features."""
    classes: Classes = field(default_factory=Classes)
    paper: PaperProtocol = field(default_factory=PaperProtocol)
    grid: Grid = field(default_factory=Grid)

    def __post_init__(self) -> None:
        if not self.features and not self.table_columns:
            raise UserError("a recipe needs 'features' or 'table_columns'")

    def learner(self, columns: Sequence[str], classes: Sequence[str], seed: int) -> "Learner":
        """Unfitted. Everything that learns from data is inside it."""
        from core.learning.learner import Learner

        return Learner(
            self.classifier,
            self.selectors,
            columns=tuple(columns),
            seed=seed,
            balance_classes=self.classes.balance,
            negative_class=self.classes.first_stage_class(classes),
        )

    def to_table(self) -> dict[str, Any]:
        document = _Document(
            name=self.name,
            title=self.title,
            description=self.description,
            features=[each.to_table() for each in self.features],
            table_columns=list(self.table_columns),
            selectors=[each.to_table() for each in self.selectors],
            classifier=self.classifier.to_table(),
            classes=msgspec.to_builtins(self.classes),
            paper=msgspec.to_builtins(self.paper),
            grid=self.grid,
        )
        return msgspec.to_builtins(document)

    @classmethod
    def from_table(cls, table: Mapping[str, Any]) -> Self:
        document = _checked(table)
        classifier = document.classifier
        if not classifier:
            raise UserError("a recipe needs a 'classifier'")
        return cls(
            name=document.name,
            title=document.title,
            description=document.description,
            features=tuple(map(FEATURE_SETS.from_table, _listed(document.features))),
            table_columns=tuple(document.table_columns),
            selectors=tuple(map(SELECTORS.from_table, _listed(document.selectors))),
            classifier=CLASSIFIERS.from_text(classifier)
            if isinstance(classifier, str)
            else CLASSIFIERS.from_table(classifier),
            classes=_section("classes", Classes, document.classes),
            paper=_section("paper", PaperProtocol, document.paper),
            grid=document.grid,
        )


def _checked(table: Mapping[str, Any]) -> _Document:
    version = table.get("version", FORMAT_VERSION)
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise UserError(f"was saved by a newer Cortexture (format {version}); upgrade to open it")
    for key in table:
        if key not in _Document.__struct_fields__:
            raise unknown("key", key, _Document.__struct_fields__)
    try:
        return msgspec.convert(dict(table), _Document)
    except msgspec.ValidationError as error:
        raise UserError(str(error)) from error


def _listed(tables: list[dict[str, Any]] | dict[str, Any]) -> list[dict[str, Any]]:
    """People type [features] as often as [[features]]."""
    return tables if isinstance(tables, list) else [tables]


def _section(key: str, settings_type: type[AnySettings], values: dict[str, Any]) -> AnySettings:
    with naming(f"[{key}]"):
        return parse_settings(settings_type, values)
