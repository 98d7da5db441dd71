"""Every case's features, each computed once."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import msgspec
import numpy as np

from core.base.build import build_digest
from core.base.cluster import spread
from core.base.errors import UserError, naming
from core.base.names import numbered
from core.base.threads import parallel_map
from core.base.words import first_of
from core.datasets.copies import signature
from core.datasets.dataset import Case, Dataset, Reading
from core.datasets.headers import is_flat_picture
from core.datasets.labels import extra_values
from core.datasets.loading import case_files, load_sample
from core.evaluation.cache import FeatureCache
from core.features.catalogue import FeatureSet
from core.imaging.sample import Sample
from core.io.labels import has_few_values

MAX_TABLE_VALUES = 500_000_000
TABLE_FAMILY = "table"

Vectors = list[np.ndarray | None]
"""One case: its description, then each feature set. None is still to compute.

A description is the sample's dimensions, whether it has an outline, whether it has few values, and then its signature.
"""


@dataclass(frozen=True, eq=False)
class FeatureTable:
    cases: tuple[Case, ...]
    """Those that could be measured."""
    signatures: np.ndarray
    outlined: np.ndarray
    """Whether each case's mask marks anything. It may be False throughout if no feature set reads masks."""
    few_valued: np.ndarray
    """Whether each case has no more values than a mask has."""
    blocks: dict[FeatureSet, np.ndarray]
    dimensions: int
    problems: tuple[str, ...]
    """The data set's own, and one line for each case that could not be measured."""

    def joined(
        self, feature_sets: Sequence[FeatureSet], table_columns: Sequence[str] = ()
    ) -> tuple[list[str], np.ndarray]:
        """The column names and values of those sets, side by side."""
        blocks = [self.blocks[each] for each in feature_sets]
        if table_columns:
            blocks.append(extra_values(self.cases, table_columns))
        values = blocks[0] if len(blocks) == 1 else np.hstack(blocks)
        return column_names(feature_sets, table_columns, self.dimensions), values


def column_names(
    feature_sets: Sequence[FeatureSet], table_columns: Sequence[str], dimensions: int
) -> list[str]:
    names = numbered(name for each in feature_sets for name in each.columns(dimensions))
    return names + [f"{TABLE_FAMILY}_{column}" for column in table_columns]


def measure(feature_set: FeatureSet, sample: Sample) -> np.ndarray:
    """`extract`, with the checks that keep a NaN from any classifier."""
    if feature_set.needs_mask and sample.region is None:
        raise UserError(f"has no mask, and {feature_set.title} features need one")
    values = feature_set.extract(sample)
    if not np.isfinite(values).all():
        column = feature_set.columns(sample.image.ndim)[np.argmin(np.isfinite(values))]
        raise UserError(f"{column} has no finite value")
    return values if values.dtype.kind == "f" else values.astype(np.float64)


@dataclass(frozen=True)
class _Plan:
    feature_sets: tuple[FeatureSet, ...]
    reading: Reading
    volumes_allowed: bool

    @property
    def with_mask(self) -> bool:
        return any(each.uses_mask for each in self.feature_sets)


def extract(dataset: Dataset, feature_sets: Sequence[FeatureSet], *, use_cache: bool = True) -> FeatureTable:
    """Cases that cannot be measured are listed in `problems`. If none can, that is a UserError."""
    sets = tuple(dict.fromkeys(feature_sets))
    _refuse_the_hopeless(dataset, sets)
    plan = _Plan(sets, dataset.reading, all(each.reads_volumes for each in sets))
    outcomes = _outcomes(dataset.cases, plan, use_cache)
    if sets and len(_cases_by_dimensions(dataset.cases, outcomes)) > 1:
        if dataset.reading.volumes == "3d":
            flat = _cases_by_dimensions(dataset.cases, outcomes)[2]
            raise UserError(f"{flat.name}: is one slice, so it cannot be measured in 3D beside the volumes")
        outcomes = _outcomes(dataset.cases, _Plan(sets, dataset.reading, volumes_allowed=False), use_cache)

    failures = [outcome for outcome in outcomes if isinstance(outcome, str)]
    measured = [
        (case, row) for case, row in zip(dataset.cases, outcomes, strict=True) if not isinstance(row, str)
    ]
    if not measured:
        raise UserError(first_of(failures, "case"))
    descriptions, *blocks = (np.array(column) for column in zip(*(row for _, row in measured), strict=True))
    return FeatureTable(
        cases=tuple(case for case, _ in measured),
        signatures=np.ascontiguousarray(descriptions[:, 3:]),
        outlined=descriptions[:, 1] > 0,
        few_valued=descriptions[:, 2] > 0,
        blocks=dict(zip(sets, blocks, strict=True)),
        dimensions=int(descriptions[0, 0]),
        problems=(*dataset.problems, *failures),
    )


def _refuse_the_hopeless(dataset: Dataset, sets: tuple[FeatureSet, ...]) -> None:
    if not dataset.cases:
        raise UserError(dataset.problems[0] if dataset.problems else f"{dataset.name}: holds no images")
    for each in sets:
        if each.needs_mask and not any(case.mask for case in dataset.cases):
            first = dataset.cases[0].name
            raise UserError(
                f"{first}: has no mask, nor has any other case; {each.title} features need masks"
                + dataset.left_out_aside
            )
    columns = sum(len(each.columns()) for each in sets)
    if columns * len(dataset.cases) > MAX_TABLE_VALUES:
        raise UserError(
            f"{dataset.name}: {len(dataset.cases):,} cases of {columns:,} features "
            f"pass the limit of {MAX_TABLE_VALUES:,} values"
        )


def _cases_by_dimensions(
    cases: Sequence[Case], outcomes: Sequence[list[np.ndarray] | str]
) -> dict[int, Case]:
    return {
        int(row[0][0]): case for case, row in zip(cases, outcomes, strict=True) if not isinstance(row, str)
    }


def _outcomes(cases: Sequence[Case], plan: _Plan, use_cache: bool) -> list[list[np.ndarray] | str]:
    """Each case's vectors, or why it has none."""
    slots = len(plan.feature_sets) + 1
    keys = _cache_keys(cases, plan) if use_cache else [[] for _ in cases]
    with FeatureCache(enabled=use_cache) as stored:
        known = stored.fetch([key for row in keys for key in row])
        rows: list[Vectors] = [[known.get(key) for key in row] or [None] * slots for row in keys]
        todo = [index for index, row in enumerate(rows) if any(vector is None for vector in row)]
        tasks = [(cases[index], rows[index]) for index in todo]
        computed = {}
        for index, outcome in zip(
            todo, spread(partial(_complete, plan), tasks, "Measuring images"), strict=True
        ):
            computed[index] = outcome
            if not isinstance(outcome, str):
                for key, vector in zip(keys[index], outcome, strict=False):
                    if key not in known:
                        stored.store(key, vector)
    return [computed.get(index) or [known[key] for key in keys[index]] for index in range(len(cases))]


def _complete(plan: _Plan, task: tuple[Case, Vectors]) -> list[np.ndarray] | str:
    case, (description, *vectors) = task
    try:
        with naming(case.name):
            sample = load_sample(
                case, plan.reading, volumes_allowed=plan.volumes_allowed, with_mask=plan.with_mask
            )
            if description is None:
                is_outlined = sample.region is not None and sample.region.any()
                facts = sample.image.ndim, is_outlined, has_few_values(sample.image)
                description = np.concatenate([np.array(facts, np.uint8), signature(sample.image)])
            pairs = zip(plan.feature_sets, vectors, strict=True)
            return [
                description,
                *(measure(each, sample) if vector is None else vector for each, vector in pairs),
            ]
    except UserError as error:
        return str(error)


def _cache_keys(cases: Sequence[Case], plan: _Plan) -> list[list[bytes]]:
    """A set's key holds only what decides its values, so it is found again beside any other sets."""
    shared = build_digest() + msgspec.json.encode(plan.reading)
    slots = [(b"", plan.with_mask)]
    slots += [(msgspec.json.encode(each.to_table()), each.uses_mask) for each in plan.feature_sets]

    def keys_of(case: Case) -> list[bytes]:
        in_3d = plan.volumes_allowed and not is_flat_picture(case.image)
        start = shared + msgspec.json.encode([case.series, case.slice_index, in_3d])
        digest_of = cache(_file_digest)
        try:
            contents = {
                with_mask: b"".join(map(digest_of, case_files(case, with_mask)))
                for with_mask in {with_mask for _, with_mask in slots}
            }
        except (OSError, UserError):
            return []  # Reading it will name the cause.
        return [
            hashlib.sha256(start + bytes([with_mask]) + contents[with_mask] + settings).digest()
            for settings, with_mask in slots
        ]

    return list(parallel_map(keys_of, cases, "Checking files"))


def _file_digest(path: Path) -> bytes:
    with path.open("rb", buffering=0) as stream:
        return hashlib.file_digest(stream, "sha256").digest()
