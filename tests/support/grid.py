"""The results grid in a running window. It draws its own cells, and describes the cursor's."""

from __future__ import annotations

import subprocess

from support.accessible import Node
from support.desktop import Window

# Within the grid, in the tests' font.
HEADER_Y = 12
HEADER_HEIGHT = 44
ROW_HEIGHT = 28
ROW_NUMBER_X = 20
FIRST_COLUMN_X = 70


def find_row_y(row: int) -> int:
    """The middle of a row, counted from 1."""
    return HEADER_HEIGHT + ROW_HEIGHT * row - ROW_HEIGHT // 2


class Grid:
    """Waits until the status line says `status`, and puts the cursor in the first cell."""

    def __init__(self, window: Window, status: str) -> None:
        self.window = window
        self.view = window.find("Result View")
        self.node = self.find("Results")
        self.expect_status(status)
        self.click(FIRST_COLUMN_X, find_row_y(1))
        window.wait(lambda: self.node.has("focused"), "the grid to take the focus")

    def find(self, name: str | None = None, role: str | None = None, containing: str = "") -> Node:
        """Looks only in the grid's own view, which is far quicker than in the window."""
        return self.window.find(name, role, containing, self.view)

    def expect_gone(self, role: str, containing: str = "") -> None:
        self.window.wait(lambda: not any(self.window.search(None, role, containing, self.view)),
                         f"the {role} {containing!r} to go")

    def click(self, x: int, y: int, button: int = 1, holding: str | None = None) -> None:
        if holding:
            self.window.desktop.run("xdotool", "keydown", holding)
        self.window.point(self.node, button, at=(x, y))
        if holding:
            self.window.desktop.run("xdotool", "keyup", holding)

    def drag(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        left, top, _, _ = self.node.extents
        points = [["mousemove", "--window", self.window.id, left + x, top + y, "sleep", 0.2]
                  for x, y in (start, end)]
        self.window.desktop.run("xdotool", *points[0], "mousedown", 1, *points[1], "mouseup", 1)

    def expect_status(self, text: str) -> None:
        self.find(role="label", containing=text)

    def expect_cursor(self, text: str) -> None:
        self.window.wait(lambda: text in self.node.description, f"the cursor to be at {text!r}")

    def choose(self, *mnemonics: str, header: bool = False) -> None:
        """Opens the cell's or the column's menu, and follows the underlined letters."""
        # On X11, a menu that opens and closes under a resting pointer may cost the next click.
        self.window.desktop.run("xdotool", "mousemove", 0, 0)
        self.window.key("ctrl+Menu" if header else "Menu")
        self.find(role="menu")
        self.window.key(*mnemonics)
        self.expect_gone("menu")

    def read_clipboard(self) -> str:
        try:
            return self.window.desktop.run("xclip", "-out", "-selection", "clipboard")
        except subprocess.CalledProcessError:
            return ""

    def expect_clipboard(self, text: str) -> None:
        self.window.wait(lambda: self.read_clipboard() == text, f"{text!r} on the clipboard")
