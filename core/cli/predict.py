"""Give an opinion on each case, as CSV: image, prediction, reason, and one p_<class> a class.

The prediction is empty, and the reason says why, where the model declines.
Masks are used where they are given. Other images are outlined automatically.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from core.base.errors import UserError
from core.base.threads import parallel_map
from core.cli import opinion_options, options
from core.cli.output import list_left_out
from core.datasets.dataset import Case
from core.datasets.protecting import protect_inputs

if TYPE_CHECKING:
    from core.opinion.judge import Judge


class _Row(NamedTuple):
    prediction: str
    reason: str
    probabilities: dict[str, float]
    judge: "Judge | None" = None
    """None for an image that could not be read."""
    held_out: bool = False


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    opinion_options.add_model(parser)
    parser.add_argument("-o", "--output", metavar="X.csv", type=Path, required=True)


def run(arguments: Namespace) -> None:
    from core.opinion import wording
    from core.opinion.cases import opinion_of_case
    from core.opinion.type_model import CLASSES
    from core.reports.tables import write_csv

    dataset = options.open_input(arguments)
    protect_inputs([arguments.output], dataset, *filter(None, [arguments.model]))
    judge = opinion_options.judge_from(arguments)
    classes = judge.classes if judge else CLASSES

    def row_of(case: Case) -> _Row:
        try:
            opinion = opinion_of_case(case, dataset.reading, judge)
        except UserError as error:
            return _Row("", str(error), {})
        held_out = opinion.evidence is not None and opinion.evidence.held_out
        return _Row(opinion.answer, opinion.reason, opinion.probabilities, opinion.judge, held_out)

    rows = list(parallel_map(row_of, dataset.cases, "Giving opinions"))
    unread = [row.reason for row in rows if row.judge is None]
    if len(unread) == len(rows):
        raise UserError(unread[0])
    write_csv(
        arguments.output,
        ["image", "prediction", "reason", *(f"p_{name}" for name in classes)],
        (
            [
                case.name,
                row.prediction,
                row.reason,
                *(_rounded(row.probabilities.get(name)) for name in classes),
            ]
            for case, row in zip(dataset.cases, rows, strict=True)
        ),
    )
    print(f"Answered {sum(bool(row.prediction) for row in rows):,} of {len(rows):,}.")
    if held_out := sum(row.held_out for row in rows):
        print(f"The model had learned from {held_out:,}, so each was judged by a fit without its patient.")
    judges = {row.judge.synthetic: row.judge for row in rows if row.judge}
    print(*map(wording.caveat, judges.values()), wording.NOT_A_DEVICE, sep="\n")
    list_left_out([*dataset.problems, *unread])


def _rounded(probability: float | None) -> float | None:
    return None if probability is None else round(probability, 8)
