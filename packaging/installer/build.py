"""Builds this system's installers into dist/.

uv run --isolated --no-dev --group installer packaging/installer/build.py
"""

import platform
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from string import Template

from notices import notices
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD, DIST = ROOT / "build", ROOT / "dist"
PROGRAM = BUILD / "frozen" / "cortexture"
ICON = ROOT / "resources" / "icons" / "cortexture.svg"
VERSION = version("cortexture")
NAME = f"cortexture-{VERSION}-{platform.system()}-{platform.machine()}".lower()


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def freeze() -> None:
    fresh(PROGRAM.parent)
    drawing = QImageReader(str(ICON))
    drawing.setScaledSize(QSize(512, 512))
    drawing.read().save(str(BUILD / "cortexture.png"))
    places = "--distpath", str(PROGRAM.parent), "--workpath", str(BUILD / "pyinstaller")
    run(sys.executable, "-m", "PyInstaller", "--noconfirm", *places, HERE / "cortexture.spec")


def add_papers(folder: Path) -> None:
    (folder / "THIRD-PARTY-LICENCES.txt").write_text(notices(PROGRAM / "_internal"), encoding="utf-8")
    for name in ("LICENSE", "README.md", "CHANGELOG.md"):
        shutil.copy(ROOT / name, folder)
    shutil.copytree(ROOT / "docs", folder / "docs")


def for_linux() -> None:
    add_papers(PROGRAM)
    run("tar", "--owner=0", "--group=0", "-czf", DIST / f"{NAME}.tar.gz", "-C", PROGRAM.parent, PROGRAM.name)
    tree = fresh(BUILD / "deb")
    shutil.copytree(PROGRAM, tree / "opt" / "cortexture", symlinks=True)
    for source, place in (
        (HERE / "linux" / "cortexture.desktop", "applications/cortexture.desktop"),
        (HERE / "linux" / "cortexture.xml", "mime/packages/cortexture.xml"),
        (ICON, "icons/hicolor/scalable/apps/cortexture.svg"),
        (ROOT / "LICENSE", "doc/cortexture/copyright"),
    ):
        target = tree / "usr" / "share" / place
        shutil.copy(source, fresh(target.parent) / target.name)
    (fresh(tree / "usr" / "bin") / "cortexture").symlink_to("/opt/cortexture/cortexture")
    control = Template((HERE / "linux" / "control").read_text(encoding="utf-8")).substitute(
        version=VERSION,
        architecture=run("dpkg", "--print-architecture").strip(),
        kilobytes=run("du", "-sk", tree).split()[0],
        libc=platform.libc_ver()[1],
    )
    (fresh(tree / "DEBIAN") / "control").write_text(control, encoding="utf-8")
    run("chmod", "-R", "u=rwX,go=rX", tree)
    run("dpkg-deb", "--root-owner-group", "-Zxz", "--build", tree, DIST / f"{NAME}.deb")


def for_windows() -> None:
    add_papers(PROGRAM)
    run(
        "iscc",
        f"/DVersion={VERSION}",
        f"/DProgram={PROGRAM}",
        f"/O{DIST}",
        f"/F{NAME}",
        HERE / "cortexture.iss",
    )


def for_macos() -> None:
    tree = fresh(BUILD / "dmg")
    shutil.copytree(PROGRAM.with_name("Cortexture.app"), tree / "Cortexture.app", symlinks=True)
    (tree / "Applications").symlink_to("/Applications")
    add_papers(fresh(tree / "Manual and licences"))
    image = DIST / f"{NAME}.dmg"
    run("hdiutil", "create", "-volname", "Cortexture", "-srcfolder", tree, "-format", "ULMO", "-ov", image)


if __name__ == "__main__":
    DIST.mkdir(exist_ok=True)
    freeze()
    {"linux": for_linux, "win32": for_windows, "darwin": for_macos}[sys.platform]()
    for made in DIST.glob(f"{NAME}*"):
        print(f"{made}: {made.stat().st_size / 1e6:.0f} MB")
