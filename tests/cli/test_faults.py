"""A full disk, and a terminal that closes, while a command runs."""

import json
import resource
import signal
import subprocess

import pytest

from support.databases import run_sqlite
from support.desktop import wait_for
from support.postgres import psql, scratch_database

MANY = ("CREATE TABLE many AS WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n "
        "LIMIT 20000) SELECT i, hex(randomblob(100)) AS padding FROM n")


@pytest.fixture
def cramped(binary, environment, tmp_path):
    """Runs a command that cannot write any file past `room` bytes, and gives its complaint."""
    def run(room, *arguments):
        done = subprocess.run(
            [binary, *arguments], env=environment, cwd=tmp_path, capture_output=True, text=True,
            timeout=120, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
        assert done.returncode == 1 and "Sanitizer" not in done.stderr, done.stderr
        return done.stderr

    return run


def use(tool, **arguments):
    return "tool", tool, "--allow-system", "--yes", "--args", json.dumps(arguments)


@pytest.mark.parametrize("work, cause", [
    (use("export_data", sql="SELECT * FROM many", format="csv"), "File too large"),
    (use("export_data", sql="SELECT * FROM many", format="xlsx"), "File too large"),
    (use("backup"), "Cannot write the backup"),
], ids=["csv", "xlsx", "backup"])
def test_output_that_does_not_fit_leaves_nothing(cramped, shop, tmp_path, work, cause):
    run_sqlite(shop, MANY)
    assert cause in cramped(200_000, *work, "--db", shop)
    assert not (tmp_path / "dbagent-out").exists()
    assert list(tmp_path.glob("home/.cache/dbagent/*")) == []


def test_a_dump_that_does_not_fit_says_so_under_masking(cramped, tmp_path):
    with scratch_database("CREATE TABLE many AS SELECT md5(n::text) "
                          "FROM generate_series(1, 20000) AS n") as url:
        assert "File too large" in cramped(200_000, *use("backup"), "--db", url)
    assert not (tmp_path / "dbagent-out").exists()


@pytest.mark.parametrize("name", ["notes.md", "new.md"])
def test_a_file_is_written_whole_or_not_at_all(cramped, tmp_path, name):
    work = tmp_path / "work"
    work.mkdir()
    (work / "notes.md").write_text("A year's notes\n")
    assert "File too large" in cramped(
        50_000, *use("write_file", path=name, content="word " * 20_000, overwrite=True),
        "--work-dir", work)
    assert {path.name: path.read_text() for path in work.iterdir()} == {
        "notes.md": "A year's notes\n"}


def test_settings_stay_as_they_were(cramped, dbagent, tmp_path):
    dbagent("config", "set", "limits.max_rows", 50)
    assert "File too large" in cramped(10, "config", "set", "limits.max_rows", "60")
    assert [path.read_text() for path in tmp_path.glob("home/.config/dbagent/*")] == [
        "[limits]\nmax_rows = 50\n"]


def test_a_database_opens_after_an_import_that_did_not_fit(cramped, dbagent, shop, tmp_path):
    (tmp_path / "big.csv").write_text("word\n" + f"{'x' * 100}\n" * 50_000)
    cramped(200_000, "import", "big.csv", "--db", shop, "--allow-writes")
    assert dbagent("query", "SELECT count(*) FROM sqlite_schema WHERE name IN ('orders', 'big')",
                   "--db", shop, "-o", "csv").stdout.split()[1] == "1"


def test_a_terminal_that_closes_stops_the_statement(binary, environment):
    with scratch_database("") as url:
        def is_running():
            return psql(url, "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep' "
                             "AND datname = current_database()")

        with subprocess.Popen([binary, "query", "SELECT pg_sleep(600)", "--db", url,
                               "--allow-writes", "--timeout-ms", "600000"], env=environment,
                              preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)
                              ) as process:
            try:
                wait_for(is_running, "the statement")
            finally:
                process.send_signal(signal.SIGHUP)
        assert process.returncode == 130 and not is_running()
