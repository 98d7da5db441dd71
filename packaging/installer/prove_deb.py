"""Installs the .deb on a minimal Debian, uses it as an ordinary user, and removes it.

As root, with debootstrap, xvfb and xdotool:
    unshare --mount xvfb-run -a -s "-ac -screen 0 1366x768x24" .venv/bin/python packaging/installer/prove_deb.py DEB
A picture of each workspace and lesson is left in build/proof for a person to look at.
"""

import shutil
import subprocess
import sys
import time
from pathlib import Path

from build import BUILD, fresh, run
from PIL import ImageGrab
from smoke import Installed, smoke_test

from gui.learn.workspace import LESSONS

DEBIAN = BUILD / "debian"
USER = "4321"
# The same path inside and outside, so that both sides mean the same files.
HOME = Path("/mnt/Röntgen-影像")
TOUR = {
    "read": "ctrl+1",
    "evaluate": "ctrl+2",
    "evaluated": "ctrl+r",
    "lesson-1": "ctrl+3",
    **{f"lesson-{number}": "ctrl+Next" for number in range(2, len(LESSONS) + 1)},
}
_IDLE_SECONDS = 2
_IDLE_TICKS = 3


def inside(*command: str) -> str:
    return run("env", "DEBIAN_FRONTEND=noninteractive", "chroot", DEBIAN, *command)


def install(package: Path) -> None:
    if not DEBIAN.exists():
        run("debootstrap", "--variant=minbase", "bookworm", DEBIAN)
    run("mount", "-t", "proc", "proc", DEBIAN / "proc")
    run("mount", "-t", "tmpfs", "home", HOME.parent)
    HOME.mkdir()
    shutil.chown(HOME, int(USER))
    run("mount", "--bind", HOME.parent, DEBIAN / "mnt")
    copy = shutil.copy(package, HOME.parent)
    inside("apt-get", "update")
    inside("apt-get", "install", "--yes", "--no-install-recommends", str(copy))


def wait_until_idle(process: subprocess.Popen[bytes]) -> None:
    def ticks() -> int:
        assert process.poll() is None, "the window ended"
        return sum(map(int, Path(f"/proc/{process.pid}/stat").read_text().split()[13:15]))

    before = -2 * _IDLE_TICKS
    while (now := ticks()) > before + _IDLE_TICKS:
        before = now
        time.sleep(_IDLE_SECONDS)


def tour(cortexture: Installed) -> None:
    pictures = fresh(BUILD / "proof")
    window = cortexture.window()
    try:
        wait_until_idle(window)
        run("xdotool", "search", "--onlyvisible", "--name", "Cortexture", "windowfocus")
        for name, key in TOUR.items():
            run("xdotool", "key", key)
            wait_until_idle(window)
            ImageGrab.grab().save(pictures / f"{name}.png")
        run("xdotool", "key", "ctrl+q")
        assert window.wait(30) == 0
    finally:
        window.kill()
    cortexture.check_no_fault()


def remove() -> None:
    inside("apt-get", "purge", "--yes", "cortexture")
    left = inside("find", "/", "-xdev", "-iname", "*cortexture*")
    assert not left, left


if __name__ == "__main__":
    install(Path(sys.argv[1]))
    # chroot starts at the root, so the folder is chosen again inside.
    as_user = f'exec chroot --userspec={USER}:{USER} "$0" env -C "$PWD" /usr/bin/cortexture "$@"'
    installed = Installed(HOME, ["sh", "-c", as_user, str(DEBIAN)])
    tour(installed)
    smoke_test(installed)
    remove()
    print("The package installs, works and goes away cleanly.")
