"""The manuals are valid and whole, and name what the program really has."""

import json
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

SOURCE = Path(__file__).parent.parent.parent
PAGES = sorted(SOURCE.glob("help/C/*.page"))
DOCS = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/**/*.md"))]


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


def list_anchors(path):
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)]


@pytest.mark.parametrize("page", DOCS, ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in list_anchors(target)), (name, anchor)


@pytest.mark.parametrize("command, column, pages", [
    ("tool", "name", ["tools.md", "mcp.md"]), ("config", "key", ["configuration.md"])])
def test_every_tool_and_setting_is_described(dbagent, command, column, pages):
    text = "".join((SOURCE / "docs" / page).read_text() for page in pages)
    names = [row[column] for row in json.loads(dbagent(command, "--json").stdout)]

    assert len(names) > 30 and [name for name in names if f"`{name}`" not in text] == []
