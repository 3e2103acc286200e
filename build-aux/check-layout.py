"""Checks that a folder of src/ includes only those before it, and that only ui/ knows GTK."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ORDER = "base sql table llm db engines guard knowledge tools agent app serve library ui cli".split()
PANES = ("common theme editor markdown grid chart knowledge schema diagram plan tuning health "
         "document safety connect operations models preferences chat workspace shell").split()
TOOLKIT = re.compile(r"gtk/|gdk/|gtksourceview/|adwaita\.h")
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)', re.MULTILINE)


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
    faults = [f"{path} {fault}" for path in sorted(source.rglob("*.[ch]*"))
              if path.suffix in (".c", ".h", ".cpp")
              for fault in (*find_faults(source, path), *find_pane_faults(source, path))]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
