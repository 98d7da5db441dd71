"""Write the second opinion as PDF: one page a case. Of a study's series, the contrast T1 is chosen."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from core.base.errors import UserError
from core.base.progress import report
from core.cli import opinion_options, options, privacy
from core.cli.output import list_left_out
from core.datasets.protecting import protect_inputs

MAX_PAGES = 1000


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    opinion_options.add_model(parser)
    parser.add_argument("--note", default="", metavar="TEXT", help="the reader's own note")
    parser.add_argument("--names", action="store_true", help="print file names, which may be patients' names")
    privacy.add_burned_in_text(parser)
    parser.add_argument("-o", "--output", metavar="X.pdf", type=Path, required=True)


def run(arguments: Namespace) -> None:
    from core.opinion.cases import one_a_study, opinion_of_case
    from core.reports.opinion_pdf import Page, write_report

    dataset = options.open_input(arguments)
    protect_inputs([arguments.output], dataset, *filter(None, [arguments.model]))
    judge = opinion_options.judge_from(arguments)
    cases, unread = one_a_study(dataset.cases), []
    if len(cases) > MAX_PAGES:
        raise UserError(f"{dataset.name}: {len(cases):,} cases pass a report's limit of {MAX_PAGES:,} pages")

    def pages() -> Iterator[Page]:
        for done, case in enumerate(cases):
            report("Writing the report", done, len(cases))
            try:
                opinion = opinion_of_case(case, dataset.reading, judge)
                privacy.refuse_burned_in_text(case.name, opinion.scan.header, arguments)
            except UserError as error:
                unread.append(str(error))
                continue
            page = f"Page {done + 1 - len(unread)}"
            print(f"{page}, {case.name}: {opinion.headline}. {opinion.qualifier}")
            stand_in = page if len(cases) > 1 else ""
            yield Page(opinion, case.name if arguments.names else stand_in, arguments.note)
        if len(unread) == len(cases):
            raise UserError(unread[0])

    write_report(arguments.output, pages())
    list_left_out([*dataset.problems, *unread])
