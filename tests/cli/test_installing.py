"""What is installed beside the program: completion, the man page and the desktop's files."""

import re
import subprocess
from pathlib import Path

import pytest

from support.terminal import Terminal

SOURCE = Path(__file__).parent.parent.parent
PRESS_TAB = """
. "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
_dbagent "$1" "${COMP_WORDS[-1]}"; printf '%s\\n' "${COMPREPLY[@]}"
"""
# Ctrl+G prints the line as it stands.
ZSHRC = """
fpath=($FOLDER $fpath); autoload compinit; compinit -u -D; PS1='ready>'
show() { print -r "«$BUFFER»" }; zle -N show; bindkey '^G' show
"""


@pytest.fixture
def built(binary):
    return binary.parent.parent / "data/install"


@pytest.mark.parametrize("line, offers", [
    ("con", "config conversations"), ("db ", "add list remove use"), ("db use ", "shop_saved"),
    ("sho", "shop.db shop_saved"), ("ask --db sho", "shop.db shop_saved"),
    ("query --allow", "--allow-writes"), ("--demo mcp s", "serve"), ("tool list_t", "list_tables"),
    ("ask --role data_a", "data_analyst"), ("ask --allow-ddl ", "dry-run off on"),
    ("query --output js", "json jsonl"), ("import sho", "shop.db"), ("ask --max-rows ", ""),
    ("ask --nonsense ", ""), ("config set llm.mod", "llm.model"),
    ("ask --db = shop_", "shop_saved"), ("ask --db = shop.db --role data_a", "data_analyst")])
def test_completion(dbagent, binary, environment, shop, line, offers):
    dbagent("db", "add", "shop_saved", shop)
    done = subprocess.run(["bash", "-c", PRESS_TAB, "-", SOURCE / "data/install/dbagent.bash",
                           binary, *line.split(" ")],
                          env=environment, cwd=shop.parent, capture_output=True, text=True)

    assert sorted(done.stdout.split()) == offers.split()


@pytest.mark.parametrize("typed, line", [
    ("dbagent conv", "dbagent conversations "), ("dbagent db use ", "dbagent db use shop_saved "),
    ("dbagent query --allow", "dbagent query --allow-writes "),
    ("dbagent import my", r"dbagent import my\ rows.csv "),
    ("dbagent ask 'Who is it?' --role data_a", "dbagent ask 'Who is it?' --role data_analyst "),
    ("dbagent ask --db=shop_", "dbagent ask --db=shop_saved "),
    ("dbagent ask --max-rows ", "dbagent ask --max-rows "),
    ("~/dbagent conv", "~/dbagent conversations ")])
def test_completion_in_zsh(dbagent, binary, environment, shop, tmp_path, typed, line):
    dbagent("db", "add", "shop_saved", shop)
    (tmp_path / "my rows.csv").touch()
    home = Path(environment["HOME"])
    (home / "dbagent").symlink_to(binary)
    (home / ".zshrc").write_text(ZSHRC)
    environment.update(FOLDER=str(SOURCE / "data/install"), PATH=f"{home}:/usr/bin:/bin")

    with Terminal(["zsh", "--no-globalrcs"], environment, tmp_path) as terminal:
        terminal.expect("ready>")
        terminal.type(typed + "\t\a")
        terminal.expect("«")
        assert terminal.expect("»") == line + "»"


def test_the_man_page_has_every_command_and_option(built):
    done = subprocess.run(["man", "--warnings", "-l", built / "dbagent.1"], capture_output=True,
                          text=True, env={"LANG": "C.UTF-8", "MANWIDTH": "200", "PATH": "/usr/bin"})
    commands, options = (re.findall(r'^  { "([a-z -]+)",', (SOURCE / path).read_text(), re.M)
                         for path in ("src/cli/dba-commands.c", "src/cli/dba-options.c"))

    assert done.stderr == "" and len(commands) > 30 and len(options) > 30
    assert [name for name in commands + [f"--{option}" for option in options]
            if not re.search(rf"^ {{7}}(-\w, )?{name}\b", done.stdout, re.M)] == []


@pytest.mark.parametrize("command, name", [
    (["desktop-file-validate"], "org.dbagent.App.desktop"),
    (["appstreamcli", "validate", "--no-net"], "org.dbagent.App.metainfo.xml")])
def test_the_desktops_files_are_valid(built, command, name):
    done = subprocess.run([*command, built / name], capture_output=True, text=True)
    assert done.returncode == 0 and "warning" not in done.stdout, done.stdout
