import io
import subprocess
import sys
import zipfile
from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.base.archive import ArchiveFormat
from core.base.errors import UserError
from core.base.files import refuse_overwriting, replacing

KILLED_WHILE_SAVING = """
import os, sys, pathlib
from core.base.files import replacing
with replacing(pathlib.Path(sys.argv[1])) as scratch:
    scratch.write_text("hal")
    os._exit(9)
"""


class Note(msgspec.Struct):
    text: str


NOTES = ArchiveFormat("note", 1, Note)


def test_a_kill_during_a_save_leaves_the_earlier_file_whole(tmp_path):
    path = tmp_path / "work.txt"
    path.write_text("earlier")
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, path], cwd=Path(__file__).parents[3])
    assert (killed.returncode, path.read_text()) == (9, "earlier")


def test_a_failed_save_names_the_file_and_leaves_no_scraps(tmp_path):
    with (
        pytest.raises(UserError, match=r"x\.csv: cannot be written: No space"),
        replacing(tmp_path / "x.csv") as scratch,
    ):
        scratch.write_text("half")
        raise OSError(28, "No space left on device")
    assert list(tmp_path.iterdir()) == []


def test_an_input_is_protected_under_another_name(tmp_path):
    source, link = tmp_path / "scan.png", tmp_path / "link.png"
    source.write_text("pixels")
    link.hardlink_to(source)
    with pytest.raises(UserError, match="is an input"):
        refuse_overwriting([link], [source])


def test_an_archive_comes_back_whole(tmp_path):
    NOTES.save(tmp_path / "a", Note("é"), {"counts": np.arange(6).reshape(2, 3).T})
    note, arrays = NOTES.load(tmp_path / "a")
    assert (note.text, arrays["counts"].tolist()) == ("é", [[0, 3], [1, 4], [2, 5]])


@pytest.mark.parametrize(
    ("writer", "message"),
    [(ArchiveFormat("note", 2, Note), "newer Cortexture"), (ArchiveFormat("run", 1, Note), "is a run")],
)
def test_another_format_is_named(tmp_path, writer, message):
    writer.save(tmp_path / "a", Note(""), {})
    with pytest.raises(UserError, match=message):
        NOTES.load(tmp_path / "a")


def test_a_pickle_inside_is_refused(tmp_path):
    NOTES.save(tmp_path / "a", Note(""), {})
    pickled = io.BytesIO()
    np.save(pickled, np.array([{"a": 1}], object))
    with zipfile.ZipFile(tmp_path / "a", "a") as archive:
        archive.writestr("objects.npy", pickled.getvalue())
    with pytest.raises(UserError, match="damaged"):
        NOTES.load(tmp_path / "a")


@given(place=st.floats(0, 0.999), byte=st.integers(0, 255))
def test_damage_is_reported_or_harmless(tmp_path_factory, place, byte):
    path = tmp_path_factory.mktemp("damage") / "a"
    NOTES.save(path, Note("kept"), {})
    content = bytearray(path.read_bytes())
    content[int(place * len(content))] = byte
    path.write_bytes(content)
    try:
        assert NOTES.load(path)[0].text == "kept"
    except UserError as error:
        assert str(error).startswith(str(path))
