"""The toolkit's dialog for saving a file."""

from pathlib import Path

from support.desktop import Window


def save_as(window: Window, path: Path) -> None:
    dialog = window.wait(lambda: window.root.children[1:], "the file dialog")[-1]
    window.find(role="text box", within=dialog).set_text(str(path))
    window.click("Save", within=dialog)
    window.wait(lambda: dialog not in window.root.children, "the file dialog to close")
