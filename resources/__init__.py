"""Files that ship with the program: recipes, models, lessons and icons."""

from pathlib import Path

FOLDER = Path(__file__).parent
