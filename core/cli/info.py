"""List the images and series in a file, folder, DICOMDIR or zip. Only headers are read."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from core.cli.output import list_left_out, print_json, print_table
from core.io.locations import as_text
from core.io.sources import Source, find_sources


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH")
    parser.add_argument("--json", action="store_true", help="print one JSON document")


def run(arguments: Namespace) -> None:
    found = find_sources(arguments.path).or_error()
    if arguments.json:
        masks = [as_text(path) for path in found.masks]
        print_json({"series": list(map(_facts, found.sources)), "masks": masks, "problems": found.problems})
        return
    print_table([("Series", "Format", "Date", "Plane", "Size", "Spacing (mm)"), *map(_row, found.sources)])
    for path in found.masks:
        print(f"Mask: {path}")
    list_left_out(found.problems)


def _facts(source: Source) -> dict[str, object]:
    geometry, header = source.geometry, source.header
    slices, rows, columns = source.shape
    return {
        "name": as_text(source.name),
        "key": source.series,
        "path": as_text(source.path),
        "format": source.format,
        "files": len(source.files),
        "modality": header.modality,
        "description": header.description,
        "date": header.date,
        "plane": source.plane if geometry.has_orientation else None,
        "columns": columns,
        "rows": rows,
        "slices": slices,
        "volumes": source.summary.volumes,
        "spacing": geometry.steps[::-1].round(6).tolist() if geometry.has_spacing else None,
        "burned_in_text": header.burned_in_text,
    }


def _row(source: Source) -> tuple[str, ...]:
    geometry, volumes = source.geometry, source.summary.volumes
    axes = 2 if source.shape[0] == volumes == 1 else 3
    sizes = [*source.shape[::-1][:axes], *([volumes] if volumes > 1 else [])]
    return (
        "".join(character if character.isprintable() else "?" for character in source.name),
        " ".join([source.format, source.header.modality]).strip(),
        source.header.date or "-",
        source.plane if geometry.has_orientation else "-",
        " × ".join(map(str, sizes)),
        " × ".join(f"{step:.3g}" for step in geometry.steps[::-1][:axes])
        if geometry.has_spacing
        else "unknown",
    )
