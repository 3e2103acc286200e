"""The Mallard manual is valid, whole, and names what the window really has."""

import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

SOURCE = Path(__file__).parent.parent.parent
PAGES = sorted(SOURCE.glob("help/C/*.page"))


@pytest.mark.parametrize("check", ["validate", "links", "orphans", "ids"])
def test_yelp_finds_no_fault(check):
    done = subprocess.run(["yelp-check", check, *PAGES], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_every_page_is_installed():
    listed = re.findall(r"'(\S+\.page)'", (SOURCE / "help/meson.build").read_text())
    assert listed == [page.name for page in PAGES]


def test_every_label_is_in_the_window():
    window = "".join(path.read_text() for pattern in ("src/ui/**/*.ui", "src/ui/**/*.c")
                     for path in SOURCE.glob(pattern)).replace("_", "")
    labels = {" ".join(label.text.split()) for page in PAGES
              for label in ElementTree.parse(page).findall(".//{*}gui")}

    assert "Try the Demo" in labels
    assert {label for label in labels
            if f">{label}<" not in window and f'"{label}"' not in window} == set()
