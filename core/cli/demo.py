"""Write the synthetic cohort: drawn heads with masks and a labels.csv, ready for every other command."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="where to write it")


def run(arguments: Namespace) -> None:
    from core.datasets.synthetic import PATIENTS_A_CLASS, SLICES_A_PATIENT, write_cohort

    folder = write_cohort(arguments.folder)
    print(
        f"Wrote synthetic data to {folder}: {PATIENTS_A_CLASS} patients a class, {SLICES_A_PATIENT} slices each."
    )
