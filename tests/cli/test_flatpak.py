"""The Flatpak manifest, as far as it can be checked without GNOME's SDK."""

import json
import re
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).parent.parent.parent
MANIFEST = SOURCE / "org.dbagent.App.json"
BUNDLED = json.loads(MANIFEST.read_text())["modules"][:-1]
PROVIDED = {name for module in BUNDLED for name in module.get("x-provides", [])}

# From sdk-platform.bst of GNOME's gnome-build-meta, and the freedesktop platform that it includes.
IN_THE_RUNTIME = {
    "gio-2.0", "gio-unix-2.0", "gmodule-no-export-2.0", "gnutls", "gtk4", "gtksourceview-5",
    "json-glib-1.0", "libadwaita-1", "libsecret-1", "libsoup-3.0", "libxml-2.0", "m", "sqlite3"}


def test_flatpak_builder_knows_every_key():
    done = subprocess.run(["flatpak-builder", "--show-manifest", MANIFEST], capture_output=True,
                          text=True)

    # An unknown key is only a warning, and a module that it cannot read is left out.
    assert (done.returncode, done.stderr) == (0, "")
    assert len(json.loads(done.stdout)["modules"]) == len(BUNDLED) + 1


@pytest.mark.parametrize("module", BUNDLED, ids=lambda module: module["name"])
def test_every_source_is_pinned(module):
    fetched = [source for source in module["sources"] if source["type"] != "shell"]

    assert fetched
    for source in fetched:
        key, digits = {"archive": ("sha256", 64), "git": ("commit", 40)}[source["type"]]
        assert source["url"].startswith("https://")
        assert re.fullmatch(f"[0-9a-f]{{{digits}}}", source[key])


def test_all_that_is_linked_is_bundled_or_in_the_runtime():
    linked = set(re.findall(r"\b(?:dependency|find_library)\('([^']+)'",
                            (SOURCE / "src/meson.build").read_text()))

    assert {"gtk4", "pg_query"} <= linked
    assert linked - PROVIDED - IN_THE_RUNTIME == set()


@pytest.mark.parametrize("name", ["libduckdb.so", "libmongoc-1.0.so.0", "llama-server",
                                  "mariadb-dump", "pg_dump", "ssh", "tdsodbc"])
def test_what_is_loaded_or_run_is_bundled_under_the_name_that_is_sought(name):
    assert name in PROVIDED
    assert any(f'"{name}"' in path.read_text() for path in SOURCE.glob("src/**/*.c"))


def test_every_permission_is_explained():
    explained = re.findall(r"`(--\S+)`", "".join(
        re.findall(r"^\| `--.*", (SOURCE / "docs/installing.md").read_text(), re.M)))

    assert sorted(explained) == sorted(json.loads(MANIFEST.read_text())["finish-args"])
