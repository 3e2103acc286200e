"""The file tools and bash, as a model's call would run them."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from support.desktop import wait_for
from support.model_server import call, say
from support.terminal import Terminal

SECRET = "s3cr3t-value"


@pytest.fixture
def work(tmp_path):
    path = tmp_path / "work"
    (path / "db/old").mkdir(parents=True)
    (path / "node_modules").mkdir()
    (path / "notes.md").write_text("one\ntwo\nthree\n")
    (path / "db/a.sql").write_text("-- totals\nSELECT total FROM orders;\n")
    (path / "db/old/b.sql").write_text("select 1;\n")
    (path / "node_modules/c.sql").write_text("SELECT 2;\n")
    return path


@pytest.fixture
def tool(dbagent, work):
    def run(name, *flags, status=0, **arguments):
        return json.loads(dbagent("tool", name, "--allow-system", "--allow-shell", "--work-dir",
                                  work, "--args", "-", *flags, input=json.dumps(arguments),
                                  status=status).stdout)["text"]

    return run


@pytest.fixture
def converse(dbagent, shop, model, work):
    """Makes many calls in one run, and gives what the model read of each."""
    def run(*calls, flags=("--allow-system", "--yes")):
        model.script(*calls, say("Done."))
        dbagent("ask", "Go on", "--db", shop, *model.flags, "--work-dir", work, "--max-rounds", 99,
                *flags)
        return [each["content"] for each in model.requests[-1]["messages"]
                if each["role"] == "tool"]

    return run


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_reading_in_pages(converse, work):
    (work / "big.csv").write_text("é,1\n" * 200_000)
    (work / "line.json").write_text("é" * 100_000)
    (work / "empty").write_text("")
    (work / "latin").write_bytes(b"caf\xe9\n")
    whole, page, past, empty, latin, missing, line, big = converse(
        call("read_file", path="notes.md"), call("read_file", path="notes.md", offset=2, limit=1),
        call("read_file", path="notes.md", offset=4), call("read_file", path="empty"),
        call("read_file", path="latin"), call("read_file", path="nothing"),
        call("read_file", path="line.json"), call("read_file", path="big.csv", limit=2))
    assert whole == "one\ntwo\nthree"
    assert page == "two\n[Lines 2 to 2 of 3.][Go on with offset 3.]"
    assert "past the last line, 3" in past and "empty" in empty
    assert "not UTF-8" in latin and "No such file" in missing
    assert line.endswith("é\n[Line 1 is cut for length.]")
    assert big.startswith("é,1\né,1\n[Lines 1 to 2") and "past 512 KB" in big


def test_finding(converse):
    cases = [
        (call("list_dir"), "db/\nnode_modules/\nnotes.md (14 bytes)"),
        (call("glob_files", pattern="*.sql"), "db/a.sql\ndb/old/b.sql"),
        (call("glob_files", pattern="db/*.sql"), "db/a.sql"),
        (call("glob_files", pattern="**/[!a]*.{sql,md}"), "db/old/b.sql\nnotes.md"),
        (call("glob_files", pattern="old/?.sql", path="db"), "db/old/b.sql"),
        (call("glob_files", pattern="*.sql", limit=1),
         "db/a.sql\n[There are more. Ask for less, or raise the limit.]"),
        (call("glob_files", pattern="{a"), 'Error: "{a" is not a valid pattern of names.'),
        (call("grep_files", pattern="^SELECT"), "db/a.sql:2: SELECT total FROM orders;"),
        (call("grep_files", pattern=r"SELECT \d", ignore_case=True), "db/old/b.sql:1: select 1;"),
        (call("grep_files", pattern="t.o", path="notes.md"), "notes.md:2: two"),
        (call("grep_files", pattern="two", glob="*.sql"), "Nothing was found."),
    ]
    assert converse(*(reply for reply, _ in cases)) == [text for _, text in cases]


def test_changing(converse, work):
    (work / "run.bat").write_bytes(b"a\r\nb\r\nc\r\n")
    (work / "run.bat").chmod(0o750)
    (work / "link").symlink_to("notes.md")
    texts = converse(
        call("write_file", path="new/deep/x.txt", content="x = 1\nx = 1\n"),
        call("write_file", path="notes.md", content="lost"),
        call("edit_file", path="new/deep/x.txt", old_string="1", new_string="2"),
        call("edit_file", path="notes.md", old_string="four", new_string="4"),
        call("edit_file", path="notes.md", old_string="two", replacement="2"),
        call("delete_file", path="db"), call("delete_file", path="link"),
        call("edit_file", path="new/deep/x.txt", old_string=" = 1", new_string="",
             replace_all=True),
        call("edit_file", path="run.bat", old_string="a\nb", new_string="a\nB\nB"),
        call("write_file", path="db/a.sql", content="", overwrite=True),
        call("delete_file", path="db/old/b.sql"))
    for text, cause in zip(texts[1:], ["already exists", "2 times", "not in the file",
                                       '"new_string" is missing', "is a folder", "is a link"]):
        assert text.startswith("Error") and cause in text
    assert (work / "notes.md").read_text() == "one\ntwo\nthree\n"
    assert (work / "new/deep/x.txt").read_text() == "x\nx\n"
    assert (work / "run.bat").read_bytes() == b"a\r\nB\r\nB\r\nc\r\n"
    assert (work / "run.bat").stat().st_mode & 0o777 == 0o750
    assert (work / "db/a.sql").read_text() == "" and not (work / "db/old/b.sql").exists()


def test_the_fence(converse, work, tmp_path, model):
    (work / "dbagent-out").mkdir()
    private = [tmp_path / "outside.txt", work / ".env", work / "dbagent-out/customers.csv",
               work / "dbagent.toml", work / "mine.toml", work / "open.db-wal"]
    for path in private:
        path.write_text(f"# {SECRET}\n")
    (work / "up").symlink_to(tmp_path)
    (work / "alias").symlink_to(".env")
    (work / "dangling").symlink_to(tmp_path / "made.txt")
    os.link(tmp_path / "outside.txt", work / "hard")
    os.mkfifo(work / "pipe")
    (work / "open.db").touch()
    paths = [*map(str, private), "../outside.txt", "up/outside.txt", "alias", "hard", "pipe",
             "dangling", "open.db", "~/.config/dbagent/config.toml"]
    calls = [reply for path in paths for reply in (
        call("read_file", path=path), call("write_file", path=path, content="x", overwrite=True),
        call("delete_file", path=path))]
    *texts, found = converse(
        *calls, call("write_file", path=".dbagent/skills/x/SKILL.md", content="x"),
        call("list_dir", path="up"), call("grep_files", pattern="s3cr3t"),
        flags=["--allow-system", "--yes", "--config", work / "mine.toml", "--db", work / "open.db"])

    assert len(texts) == len(calls) + 2 and all(text.startswith("Error: “") for text in texts)
    assert found.startswith("Nothing was found") and "off limits" in found
    assert SECRET not in json.dumps(model.requests)
    assert all(SECRET in path.read_text() for path in private[:-1])
    assert not (tmp_path / "made.txt").exists()


def test_any_path_opens_the_folder_but_not_secrets(tool, environment, tmp_path):
    (tmp_path / "outside.txt").write_text("far")
    (tmp_path / "server.key").write_text(SECRET)
    tool("read_file", path="../outside.txt", status=3)
    environment["DBAGENT_ANY_PATH"] = "1"
    assert tool("read_file", path="../outside.txt") == "far"
    assert "may hold secrets" in tool("read_file", path="../server.key", status=3)


def test_nothing_changes_or_runs_without_approval(converse, work):
    texts = converse(call("write_file", path="x", content="x"), call("bash", command="touch x"),
                     call("edit_file", path="notes.md", old_string="one", new_string="1"),
                     call("delete_file", path="notes.md"),
                     flags=["--allow-system", "--allow-shell"])
    assert len(texts) == 4 and all("nobody to ask" in text for text in texts)
    assert not (work / "x").exists() and (work / "notes.md").read_text().startswith("one")


@pytest.mark.parametrize("flag, closed", [
    ("--allow-shell", ["read_file", "write_file", "edit_file", "list_dir", "glob_files",
                       "grep_files", "delete_file"]),
    ("--allow-system", ["bash"]),
])
def test_a_tier_that_is_off_is_neither_offered_nor_run(converse, model, work, flag, closed):
    texts = converse(*(call(name, path="x", content="x", command="touch x") for name in closed),
                     flags=[flag, "--yes"])
    offered = {each["function"]["name"] for each in model.requests[0]["tools"]}
    assert not offered & set(closed) and offered & {"bash", "read_file"}
    assert len(texts) == len(closed) and all("turned off" in text for text in texts)
    assert not (work / "x").exists()


def test_an_edit_made_while_asking_is_kept(binary, environment, work):
    arguments = json.dumps({"path": "notes.md", "old_string": "two", "new_string": "2"})
    with Terminal([binary, "tool", "edit_file", "--allow-system", "--args", arguments],
                  environment, work) as terminal:
        assert " one\r\n-two\r\n+2\r\n three" in terminal.expect("[y/N]")
        (work / "notes.md").write_text("mine, with two\n")
        terminal.type("y\n")
        terminal.expect("changed while")
        assert terminal.wait() == 1
    assert (work / "notes.md").read_text() == "mine, with two\n"


def test_scattered_changes_are_shown_one_by_one(binary, environment, work):
    (work / "notes.md").write_text("x\n" + "same\n" * 9 + "x\n")
    arguments = {"path": "notes.md", "old_string": "x", "new_string": "y", "replace_all": True}
    with Terminal([binary, "tool", "edit_file", "--allow-system", "--args", json.dumps(arguments)],
                  environment, work) as terminal:
        shown = terminal.expect("[y/N]").replace("\r", "")
        assert "@@ -1,1 +1,1 @@\n-x\n+y\n@@ -11,1 +11,1 @@\n-x\n+y\n" in shown
        terminal.type("n\n")
        assert terminal.wait() == 3
    assert "y" not in (work / "notes.md").read_text()


def test_commands(converse, environment, work):
    environment.update(OPENAI_API_KEY=SECRET, ANY_NAME=SECRET, PGPASSWORD=SECRET, PGHOST="here",
                       https_proxy=f"http://me:{SECRET}@127.0.0.1:1")
    place, failed, variables, long, invisible = converse(
        call("bash", command="cat; pwd; echo two >&2; echo three"),
        call("bash", command="echo why; exit 7"), call("bash", command="env"),
        call("bash", command="seq 500000"), call("bash", command="echo \u202eabc"),
        flags=["--allow-shell", "--yes"])
    assert place == f"{work}\ntwo\nthree"
    assert failed == "Error: The command's exit code is 7.\nwhy"
    assert "PGHOST=here" in variables and SECRET not in variables
    assert long.startswith("1\n2\n") and long.endswith("\n500000") and len(long) < 25_000
    assert "bytes are left out" in long and "invisible" in invisible
    log = Path(environment["HOME"], ".local/state/dbagent/audit.jsonl").read_text()
    assert "seq 500000" in log


STUBBORN = "(trap '' TERM; exec sleep 300) & echo $! > pid.new; mv pid.new pid; "


def test_a_command_takes_its_whole_group_along(tool, work):
    assert tool("bash", "--yes", command=STUBBORN + "echo left") == "left"
    wait_for(lambda: not is_running((work / "pid").read_text().strip()))
    text = tool("bash", "--yes", command=STUBBORN + "echo so far; wait", timeout_ms=2000, status=1)
    assert "timed out" in text and "so far" in text
    wait_for(lambda: not is_running((work / "pid").read_text().strip()))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_command_ends_with_the_program(binary, environment, work, stop):
    with subprocess.Popen([binary, "tool", "bash", "--allow-shell", "--yes", "--args",
                           json.dumps({"command": STUBBORN + "wait"})], env=environment, cwd=work,
                          stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE) as process:
        wait_for((work / "pid").exists)
        process.send_signal(stop)
        assert b"The guard does not cover" in process.communicate()[1]
    wait_for(lambda: not is_running((work / "pid").read_text().strip()))
