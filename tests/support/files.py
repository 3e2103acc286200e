"""Handing files to the window, and taking them from it, as a person does."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

from support.accessible import Node
from support.desktop import Window

DRAG_SOURCE = Path(__file__).parent / "drag_source.py"


def find_dialog(window: Window) -> Node:
    return window.wait(lambda: window.root.children[1:], "a dialog")[-1]


def has_focus(window: Window) -> bool | None:
    """None while the focus is between windows."""
    try:
        return window.desktop.run("xdotool", "getactivewindow") == window.id
    except subprocess.CalledProcessError:
        return None


def save_as(window: Window, path: Path) -> None:
    dialog = find_dialog(window)
    window.wait(lambda: has_focus(window) is False, "the file dialog")
    window.find(role="text box", within=dialog).set_text(str(path))
    window.click("Save", within=dialog)
    window.wait(lambda: has_focus(window), "the window")


def pick(window: Window, path: Path) -> None:
    dialog = find_dialog(window)
    window.wait(lambda: has_focus(window) is False, "the file dialog")
    window.key("ctrl+l")
    window.type_path(path)
    window.find(role="text box", containing=str(path), within=dialog)
    window.click("Open", within=dialog)
    window.wait(lambda: dialog not in window.root.children, "the file dialog to close")


def drop(window: Window, path: Path, until: str) -> None:
    """Drags the file in from another program, until the window says those words."""
    desktop = window.desktop
    window.resize(1000, 700)
    source = desktop.start([sys.executable, str(DRAG_SOURCE), str(path)],
                           {"HOME": str(path.parent)})
    found = desktop.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "Drag source")
    desktop.run("xdotool", "windowmove", "--sync", found, 1100, 200)

    def drag() -> bool:
        desktop.run("xdotool", "mousemove", "--window", found, 75, 100, "mousedown", 1)
        for x in range(1100, 500, -60):
            desktop.run("xdotool", "mousemove", x, 300, "sleep", 0.1)
        desktop.run("xdotool", "mouseup", 1, "sleep", 1)
        return any(window.search(containing=until))

    try:
        window.wait(drag, "the drop")
    finally:
        source.terminate()
