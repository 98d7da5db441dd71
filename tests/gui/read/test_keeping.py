import numpy as np
from PySide6.QtWidgets import QLabel

from gui.read.actions import RECENT_MENU
from gui.read.annotations import corner_texts
from tests.core.io.made_files import write_series


def test_a_workspace_brings_back_outlines_rulers_and_layout(
    outlined, do, drag, answer, new_window, settle, tmp_path
):
    do("Ruler")
    drag((10, 10), (60, 10))
    do("Neutrosophic")
    path = answer(tmp_path / "work.cortexture")
    do("Save the workspace")
    again = new_window([path])
    settle(again)
    assert np.array_equal(again.state.study.mask.voxels, outlined.mask.voxels)
    assert again.state.study.work.rulers == outlined.work.rulers
    assert again.read.display.preset == "Neutrosophic" and not again.read.keeper.unsaved


def test_closing_asks_first(window, outlined, reply):
    asked = reply(None)
    assert not window.close() and asked == ["Unsaved work"]
    reply("Discard")
    assert window.close()


def test_unsaved_outlines_survive_a_crash(window, outlined, new_window, settle, reply, qtbot, home):
    qtbot.waitUntil(lambda: any(home.rglob("*.cortexture.lock")))
    settle(window)
    # A crash ends the process, and its lock with it.
    window.read.keeper._claim.unlock()
    reply("Recover")
    again = new_window([])
    settle(again)
    assert np.array_equal(again.state.study.mask.voxels, outlined.mask.voxels)
    assert again.read.keeper.unsaved


def test_the_layout_and_recent_files_are_remembered(window, study, do, new_window, settle, folder):
    do("LBP")
    window.close()
    settle(window)
    again = new_window()
    assert (again.read.display.preset, again.preferences.recent) == ("LBP", [str(folder)])


def test_no_export_replaces_a_source_file(outlined, folder, answer, do, warnings):
    source = answer(folder / "IM001")
    before = source.read_bytes()
    do("As DICOM SEG")
    assert source.read_bytes() == before and warnings


def test_one_switch_hides_identity_everywhere(window, study, do, settle):
    def on_screen():
        window.read.show_panel("Tags")
        settle(window)
        recent = window.menus.menu(RECENT_MENU)
        recent.aboutToShow.emit()
        corners = corner_texts(window.read.grid.active, True).values()
        return str(
            [
                window.windowTitle(),
                window.read.tags.table.rows,
                [action.text() for action in recent.actions()],
                [text for lines in corners for text, _ in lines],
                [label.text() for label in window.findChildren(QLabel)],
            ]
        )

    private = ("Surname", "ID-4711", "2020")
    assert all(word in on_screen() for word in private)
    do("Hide patient identity")
    assert [word for word in private if word in on_screen()] == []


def test_burned_in_text_is_asked_about_before_an_export(opening, voxels, do, answer, reply, tmp_path):
    write_series(tmp_path / "burned", voxels, BurnedInAnnotation="YES")
    opening(tmp_path / "burned")
    path, asked = answer(tmp_path / "sheet.png"), reply("Do not save")
    do("Save the sheet of views")
    assert asked == ["Burned-in text"] and not path.exists()
