import re

from PySide6.QtCore import QUrl

from gui.manual import DOCS, Manual, pages


def test_it_opens_at_the_workspaces_page(window, do):
    do("Manual")
    assert window.findChild(Manual).text.toPlainText().startswith("Read: for the radiologist")


def test_every_link_leads_to_its_page_and_heading(window):
    manual = Manual(window, "read")
    manual.resize(900, 250)
    manual.show()
    assert set(pages()) == set(DOCS.rglob("*.md"))
    for place, page in enumerate(pages()):
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8")):
            manual.contents.setCurrentRow(place)
            manual.text.anchorClicked.emit(QUrl(link))
            name, _, anchor = link.partition("#")
            assert pages()[manual.contents.currentRow()] == (page.parent / (name or page.name)).resolve()
            assert bool(manual.text.verticalScrollBar().value()) == bool(anchor), link
