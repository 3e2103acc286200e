"""Exporting the dictionary or a report from the window."""

from pathlib import Path

from support.desktop import Window


def export(window: Window, label: str, path: Path) -> str:
    """Saves in the format that the menu calls `label`, and gives the file's text."""
    window.click("Export Document")
    window.click(f"Save as {label}…")
    window.find("Save", "button")
    window.wait(lambda: window.desktop.run("xdotool", "getwindowfocus") != window.id, "the chooser")
    window.key("ctrl+a")
    window.type(str(path))
    window.key("Return")
    window.wait_gone("Save", "button")
    return window.wait(lambda: path.read_text() if path.exists() else None, "the file")
