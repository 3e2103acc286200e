"""make-man.py PROGRAM TEMPLATE: prints the man page, with the commands and options of --help."""

import os
import re
import subprocess
import sys
from pathlib import Path

# Neither an operand nor an option's value has a capital that is followed by a small letter.
COMMAND = re.compile(r"^  ([a-z]+(?: [a-z]+)?)((?: [^a-z ]+)*) +([A-Z][a-z].*)$", re.MULTILINE)
OPTION = re.compile(r"^  (?:(-\w), | {4})(--\S+) (\S*) +(.*)$", re.MULTILINE)


def run(*command: str) -> str:
    return subprocess.run(command, env={**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": ""},
                          stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def write_entry(name: str, value: str, summary: str) -> str:
    return f".TP\n\\fB{name}\\fR \\fI{value.strip()}\\fR\n\\&{summary}.".replace("-", "\\-")


def main(program: str, template: str) -> None:
    overview = run(program, "--help")
    commands = COMMAND.findall(overview)
    helps = [overview, *(run(program, *name.split(), "--help") for name, _, _ in commands)]
    options = {name: (f"{letter}, {name}" if letter else name, value, summary)
               for letter, name, value, summary in OPTION.findall("".join(helps))}

    page = Path(template).read_text(encoding="utf-8")
    page = page.replace("@VERSION@", run(program, "--version").split()[1])
    page = page.replace("@COMMANDS@", "\n".join(write_entry(*entry) for entry in commands))
    page = page.replace("@OPTIONS@",
                        "\n".join(write_entry(*options[key]) for key in sorted(options)))
    sys.stdout.buffer.write(page.encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
