"""The system tools that measure, export, back up and discover."""

import json
import os
import shutil
import signal
import socket
import stat
import subprocess
from pathlib import Path

import pytest

from support.databases import ENGINES, run_sqlite, scratch_database
from support.desktop import wait_for
from support.servers import PASSWORD

everywhere = pytest.mark.parametrize("database", ENGINES, indirect=True)

PEOPLE = """
CREATE TABLE people (id INTEGER PRIMARY KEY, email VARCHAR(40), note TEXT);
CREATE INDEX people_email ON people (email);
CREATE TABLE payroll (amount INTEGER);
INSERT INTO people VALUES (1, 'a@example.com', '=1+1'), (2, NULL, 'it''s € 😀'), (3, '', NULL);
INSERT INTO payroll VALUES (100);
"""


@pytest.fixture
def database(request, tmp_path):
    with scratch_database(getattr(request, "param", "sqlite"), tmp_path) as made:
        made.run(PEOPLE)
        yield made


@pytest.fixture
def tool(dbagent, database):
    def run(name, *flags, status=0, **arguments):
        return json.loads(dbagent("tool", name, "--db", database.url, "--allow-system", "--args",
                                  json.dumps(arguments), *flags, status=status).stdout)

    return run


@pytest.fixture
def interrupt(binary, environment, database, tmp_path):
    """Runs a tool until its draft has something in it."""
    def run(name, **arguments):
        process = subprocess.Popen([binary, "tool", name, "--db", database.url, "--allow-system",
                                    "--args", json.dumps(arguments)], env=environment, cwd=tmp_path)
        try:
            wait_for(lambda: any(path.stat().st_size for path in tmp_path.glob("dbagent-out/.*")))
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130

    return run


def replace_program(environment, folder, name, script):
    (folder / "bin").mkdir(exist_ok=True)
    (folder / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / "bin" / name).chmod(0o755)
    environment["PATH"] = f"{folder}/bin:{environment['PATH']}"


@everywhere
def test_statistics_count_what_is_in_scope(tool):
    result = tool("db_stats", "--scope", "people")
    (table,) = result["data"]["tables"]
    assert (table["name"], table["rows"], table["exact"]) == ("people", 3, True)
    assert table["indexes"] >= 1 and result["data"]["total_bytes"] == table["bytes"] > 0
    assert "people: 3 rows" in result["text"] and "payroll" not in result["text"]


@everywhere
def test_the_server_describes_itself(tool, database):
    name, sql = {"sqlite": ("page_size", "SELECT * FROM pragma_page_size"),
                 "postgres": ("max_connections", "SHOW max_connections"),
                 "mysql": ("max_connections", "SELECT @@max_connections")}[database.engine]
    result = tool("system_info")
    assert f"\n{name}: {database.run(sql)}\n" in result["text"]
    assert result["text"].startswith(f"version: {result['data']['version']}\n")


def test_an_export_is_whole_private_and_unseen_by_the_model(tool, tmp_path):
    result = tool("export_data", "--max-rows", 1, "--data-limit", 1, table="people", path="p.csv")
    path = tmp_path / "dbagent-out/p.csv"
    assert path.read_text() == "id,email,note\n1,a@example.com,'=1+1\n2,,it's € 😀\n3,\"\",\n"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert result["data"] == {"path": str(path), "bytes": path.stat().st_size, "rows": 3}
    assert "example.com" not in result["text"]


def test_an_export_overwrites_nothing(tool, tmp_path):
    (tmp_path / "dbagent-out").mkdir()
    (tmp_path / "dbagent-out/p.json").write_text("mine")
    tool("export_data", sql="SELECT amount FROM payroll", path="dbagent-out/p.json")
    assert (tmp_path / "dbagent-out/p.json").read_text() == "mine"
    assert json.loads((tmp_path / "dbagent-out/p-2.json").read_text()) == [{"amount": 100}]


@pytest.mark.parametrize("status, arguments", [
    (1, {"table": "payroll"}),
    (3, {"sql": "SELECT * FROM payroll"}),
    (3, {"sql": "DELETE FROM people"}),
    (3, {"table": "people", "path": "../p.csv"}),
    (1, {"sql": "SELECT abs(-9223372036854775805 - id) FROM people ORDER BY id"}),
])
def test_a_refused_or_failed_export_leaves_nothing(tool, tmp_path, status, arguments):
    tool("export_data", "--scope", "people", status=status, **arguments)
    assert not (tmp_path / "dbagent-out").exists() and not (tmp_path / "p.csv").exists()


def test_an_interrupted_export_leaves_nothing(interrupt, tmp_path):
    interrupt("export_data", sql="WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
                                 "SELECT i FROM n")
    assert not (tmp_path / "dbagent-out").exists()


@everywhere
def test_a_backup_restores_to_equal_data(tool, database, tmp_path):
    path = Path(tool("backup")["data"]["path"])
    assert list((tmp_path / "dbagent-out").iterdir()) == [path]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    with scratch_database(database.engine, tmp_path) as restored:
        if database.engine == "sqlite":
            shutil.copy(path, restored.url)
        else:
            restored.run(path.read_text())
        assert restored.list_tables() == ["payroll", "people"]
        for sql in ("SELECT *, email IS NULL FROM people ORDER BY id", "SELECT * FROM payroll"):
            assert restored.run(sql) == database.run(sql) != ""


@pytest.mark.parametrize("database", ["postgres", "mysql"], indirect=True)
@pytest.mark.parametrize("way", ["tls", "socket", "tunnel"])
def test_a_backup_goes_the_way_of_its_connection(tool, database, environment, tmp_path, way):
    folder = os.environ["DBA_TEST_SOCKETS"]
    database.url = database.url.replace("127.0.0.1", "localhost")
    if way == "tls":
        database.url += f"?sslmode=verify-full&sslrootcert={folder}/ca.crt"
    elif way == "socket":
        database.url += f"?host={folder}" + ("/mariadb.sock" if database.engine == "mysql" else "")
    else:
        gateway = os.environ.get("DBA_TEST_SSH") or pytest.skip("no OpenSSH server")
        (tmp_path / "hosts").write_text(f"gateway {Path(folder, 'ssh-host.pub').read_text()}")
        replace_program(environment, tmp_path, "ssh",
                        f"exec {shutil.which('ssh')} -F none -o HostKeyAlias=gateway "
                        f'-o UserKnownHostsFile={tmp_path}/hosts "$@"')
        database.url += f"?ssh={gateway}&ssh_key={os.environ['DBA_TEST_SSH_KEY']}"
    assert "a@example.com" in Path(tool("backup")["data"]["path"]).read_text()


def test_a_data_file_says_why_it_has_no_backup(dbagent, tmp_path):
    (tmp_path / "t.csv").write_text("a\n1\n")
    assert "copy the file" in dbagent("tool", "backup", "--db", "t.csv", "--allow-system",
                                      status=2).stderr


@pytest.mark.parametrize("database, program", [("postgres", "pg_dump"), ("mysql", "mariadb-dump")],
                         indirect=["database"])
def test_a_failed_backup_leaves_nothing(tool, environment, tmp_path, program):
    environment["OPENAI_API_KEY"] = "a-key"
    replace_program(environment, tmp_path, program,
                    f'echo "$@" > {tmp_path}/argv; env > {tmp_path}/env; echo half; '
                    'echo "disk full" >&2; exit 1')
    assert "disk full" in tool("backup", "--no-mask-pii", status=1)["text"]
    assert not (tmp_path / "dbagent-out").exists()
    assert PASSWORD not in (tmp_path / "argv").read_text()
    assert "a-key" not in (tmp_path / "env").read_text()


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_an_interrupted_backup_leaves_nothing(interrupt, environment, tmp_path):
    replace_program(environment, tmp_path, "pg_dump",
                    f"echo $$ > {tmp_path}/pid; echo half; exec sleep 100")
    interrupt("backup")
    assert not (tmp_path / "dbagent-out").exists()
    assert not Path("/proc", (tmp_path / "pid").read_text().strip()).exists()


def test_discovery_finds_what_listens_and_what_is_a_database(dbagent, environment, tmp_path,
                                                             closed_port, monkeypatch):
    work = tmp_path / "work"
    for name in ("app.db", "deep/er/data.SQLITE", ".hidden/a.db", "node_modules/b.db"):
        (work / name).parent.mkdir(parents=True, exist_ok=True)
        run_sqlite(work / name, "CREATE TABLE t (a)")
    (work / "Thumbs.db").write_text("not a database")

    with (socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as live,
          socket.socket(socket.AF_UNIX) as stale):
        port = tcp.getsockname()[1]
        monkeypatch.chdir(work)
        live.bind("./.s.PGSQL.7")
        live.listen()
        stale.bind("./.s.PGSQL.8")
        environment["DBAGENT_DISCOVER_PORTS"] = f"mysql={port},postgres={closed_port}"
        environment["DBAGENT_DISCOVER_SOCKETS"] = str(work)
        data = json.loads(dbagent("tool", "discover_local_databases", "--allow-system",
                                  "--work-dir", work).stdout)["data"]

    assert [server["driver"] for server in data["servers"]] == ["mysql", "postgres"]
    assert data["servers"][0]["url"] == f"mysql://localhost:{port}"
    assert [file["url"] for file in data["files"]] == [f"sqlite://{work}/app.db",
                                                       f"sqlite://{work}/deep/er/data.SQLITE"]
    assert ("psql" in data["programs"]) == bool(shutil.which("psql"))
