"""The typeface of saved sheets and reports."""

from importlib.util import find_spec
from pathlib import Path


def font_file(bold: bool = False) -> Path:
    """Matplotlib's copy of DejaVu Sans, which has Greek and Cyrillic. Found without its slow import."""
    package = find_spec("matplotlib")
    assert package and package.origin
    return Path(package.origin).parent / "mpl-data/fonts/ttf" / f"DejaVuSans{'-Bold' * bold}.ttf"
