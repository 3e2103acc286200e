"""Checks that a folder of src/ includes only those before it, that only ui/ knows GTK, and that no
code names an engine or a provider outside its own folder and its table row."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ORDER = "base sql table llm db engines guard knowledge tools agent app serve library ui cli".split()
PANES = ("common theme editor markdown grid chart knowledge schema diagram plan tuning health "
         "document safety connect operations models preferences chat workspace shell").split()
TOOLKIT = re.compile(r"gtk/|gdk/|gtksourceview/|adwaita\.h")
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)', re.MULTILINE)
TOKEN = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+""", re.DOTALL)

# Names that an engine goes by besides its folder's, and providers' ids that are plain words too.
ALIASES = {"tsql", "postgresql", "mariadb", "mongo", "elastic", "influx", "influxql"}
PLAIN_WORDS = {"local", "compatible"}

# Where each kind of name belongs: its folder, and the tables that have a row for each.
ENGINE_HOMES = ("engines/", "sql/dba-dialect.", "app/dba-setting-keys.c",
                "ui/editor/dba-language.c")
PROVIDER_HOMES = ("llm/dba-wire", "llm/dba-providers.c", "app/dba-setting-keys.c")

# The app keeps its own data with SQLite's library, ODBC's escapes are a piece of SQL's syntax, and
# one tool has the name by which MCP clients call it.
NO_NAME = re.compile(r"SQLITE_\w+|\w*odbc_escapes|\w*ODBC_ESCAPES|dba_execute_flux_query_tool")


def find_faults(source: Path, path: Path) -> Iterator[str]:
    folder = path.relative_to(source).parts[0]
    if folder not in ORDER:
        yield "is in a folder that has no place in the order"
        return

    for header in INCLUDE.findall(path.read_text()):
        other = header.split("/")[0]
        if other == ".." or (other in ORDER and ORDER.index(other) > ORDER.index(folder)):
            yield f"includes {header}, which comes after {folder}/"
        elif folder != "ui" and TOOLKIT.match(header):
            yield f"includes {header} outside ui/"
        elif folder == "cli" and other == "ui" and header != "ui/dba-launch.h":
            yield f"includes {header}; the window's only door is ui/dba-launch.h"


def list_homes(source: Path) -> dict[str, tuple[str, ...]]:
    engines = {path.name for path in (source / "engines").iterdir() if path.is_dir()} | ALIASES
    providers = set(re.findall(r'\.id = "(\w+)"', (source / "llm/dba-providers.c").read_text()))
    return (dict.fromkeys(engines, ENGINE_HOMES)
            | dict.fromkeys(providers - PLAIN_WORDS, PROVIDER_HOMES))


def list_words(token: str) -> list[str]:
    """Comments and sentences may name anything. An id, a URL's scheme or a path is code."""
    if token[0] == '"':
        code = re.fullmatch(r'"(\w+):?/*"|"engines/(\w+)/.*"', token)
        return [code[1] or code[2]] if code else []
    if token[0] in "/'" or NO_NAME.fullmatch(token):
        return []
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", token).lower().split("_")


def find_names(source: Path, path: Path, homes: dict[str, tuple[str, ...]]) -> Iterator[str]:
    place = path.relative_to(source).as_posix()
    for token in dict.fromkeys(TOKEN.findall(path.read_text())):
        for word in list_words(token):
            if word in homes and not place.startswith(homes[word]):
                yield f"names {word} in {token}; ask its table row instead"


def find_pane_faults(source: Path, path: Path) -> Iterator[str]:
    if path.parent.parent != source / "ui":
        return
    pane = path.parent.name
    if pane not in PANES:
        yield "is in a folder that has no place in the order of ui/"
        return

    for header in INCLUDE.findall(path.read_text()):
        if header.startswith(tuple(f"ui/{later}/" for later in PANES[PANES.index(pane) + 1:])):
            yield f"includes {header}, which comes after ui/{pane}/"


def main(source: Path) -> int:
    homes = list_homes(source)
    faults = [f"{path} {fault}" for path in sorted(source.rglob("*.[ch]*"))
              if path.suffix in (".c", ".h", ".cpp")
              for fault in (*find_faults(source, path), *find_pane_faults(source, path),
                            *find_names(source, path, homes))]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
