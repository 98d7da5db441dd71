"""PyInstaller's description of the program, for all three systems. build.py runs it."""

import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, copy_metadata

HERE = Path(CONF["specpath"])
ROOT = HERE.parents[1]
ICON = str(ROOT / "build" / "cortexture.png")

# Views, features, classifiers, commands and workspaces are found by name, which the analysis cannot follow.
OUR_MODULES = [
    ".".join(source.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for package in ("core", "gui")
    for source in (ROOT / package).rglob("*.py")
]
CODECS = [f"imagecodecs._{name}" for name in ("shared_cython", "shared", "imcd", "jpeg8", "jpegls", "jpeg2k")]
# readline and gdbm are under the GPL. The rest is large and unused.
LEFT_OUT = ["readline", "_gdbm", "_dbm", "tkinter", "curses", "setuptools", "PySide6.QtNetwork", "PySide6.QtTest"]
UNUSED_FILES = (
    *("Qt6Quick", "Qt6Qml", "Qt6Pdf", "Qt6Network", "Qt6VirtualKeyboard", "virtualkeyboard", "qpdf", "qgtk3"),
    *("eglfs", "EglFS", "EglFs", "qvnc", "plugins/generic", "/translations/", "opengl32sw", "libonnxruntime."),
    *("pydicom/data/test_files", "nibabel/tests", "direct_url.json"),
)
# Every desktop has its own graphics, font and C++ libraries, and its drivers need those, not ours.
CARRIED_SYSTEM_LIBRARIES = [
    f"lib{name}*"
    for name in (
        *("python", "ffi", "ssl", "crypto", "bz2", "lzma", "sqlite3"),
        *("xcb-cursor", "xcb-icccm", "xcb-image", "xcb-keysyms", "xcb-render-util", "xcb-util"),
    )
]

analysis = Analysis(
    [str(HERE / "launcher.py")],
    pathex=[str(ROOT), str(HERE)],
    hiddenimports=[*OUR_MODULES, *CODECS, "kernel_locator", "matplotlib.backends.backend_svg"],
    datas=[
        (str(ROOT / "resources"), "resources"),
        (str(ROOT / "docs"), "docs"),
        *copy_metadata("cortexture", recursive=True),
        *collect_data_files("highdicom"),
    ],
    excludes=LEFT_OUT,
    hooksconfig={"matplotlib": {"backends": ["Agg"]}},
    # The feature cache and the kernel cache are keyed on our source.
    module_collection_mode={"core": "pyz+py"},
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(CARRIED_SYSTEM_LIBRARIES)


def used(entries):
    return [entry for entry in entries if not any(part in Path(entry[1]).as_posix() for part in UNUSED_FILES)]


def program(name, console):
    icon = None if sys.platform == "linux" else ICON
    options = {"console": console, "icon": icon, "argv_emulation": not console, "exclude_binaries": True}
    return EXE(code, analysis.scripts, [("X utf8", None, "OPTION")], name=name, **options)


code = PYZ(analysis.pure)
programs = [program("cortexture", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("cortexture-window", console=False))
folder = COLLECT(*programs, used(analysis.binaries), used(analysis.datas), name="cortexture")

if sys.platform == "darwin":
    scans = {
        "CFBundleTypeName": "Medical image",
        "CFBundleTypeRole": "Viewer",
        "LSHandlerRank": "Alternate",
        "CFBundleTypeExtensions": ["dcm", "nii", "nrrd"],
    }
    own = {
        "CFBundleTypeName": "Cortexture file",
        "CFBundleTypeRole": "Editor",
        "LSHandlerRank": "Owner",
        "CFBundleTypeExtensions": ["cortexture", "cxrun", "cxmodel"],
    }
    BUNDLE(
        folder,
        name="Cortexture.app",
        icon=ICON,
        bundle_identifier="app.cortexture",
        version=version("cortexture"),
        info_plist={"NSHighResolutionCapable": True, "CFBundleDocumentTypes": [scans, own]},
    )
