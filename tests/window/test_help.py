"""F1 hands the manual to the desktop's help viewer."""

from pathlib import Path


def test_f1_opens_the_manual(launch, environment, tmp_path):
    home, asked = Path(environment["HOME"]), tmp_path / "asked"
    viewer = tmp_path / "viewer"
    viewer.write_text(f'#!/bin/sh\necho "$1" > "{asked}"\n')
    viewer.chmod(0o700)
    applications = home / ".local/share/applications"
    applications.mkdir(parents=True)
    (applications / "viewer.desktop").write_text(
        f"[Desktop Entry]\nType=Application\nName=Viewer\nExec={viewer} %u\n")
    (applications / "mimeapps.list").write_text(
        "[Default Applications]\nx-scheme-handler/help=viewer.desktop\n")

    window = launch()
    window.find("Try the Demo")
    window.key("F1")
    window.wait(lambda: asked.exists() and asked.read_text() == "help:dbagent\n", "the viewer")
