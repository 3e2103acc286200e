"""Passwords and keys: where they are kept, and that they turn up nowhere else."""

import contextlib
import json
import os
import socket
import stat
import subprocess
import threading
from pathlib import Path
from urllib.parse import quote, urlsplit

import pytest

from support.desktop import wait_for
from support.keyring import Keyring
from support.model_server import Handler, call, say

# Every planted secret holds the mark, which no way of quoting changes.
MARK = "Pl4nted"
WRONG = f"p@ss/{MARK}#?'x"
KEY = f"sk-{MARK}-0123456789abcdef"


@pytest.fixture
def keyring(environment, tmp_path_factory):
    with contextlib.closing(Keyring(tmp_path_factory.mktemp("keyring"))) as started:
        # libsecret 0.20 leaks the reply to a lookup, from a stack that no suppression can name.
        environment.update(DBUS_SESSION_BUS_ADDRESS=started.address, ASAN_OPTIONS="detect_leaks=0")
        yield started


@pytest.fixture
def keys(model):
    """The Authorization header of each question that the model is asked."""
    class Recording(Handler):
        def do_POST(self):
            seen.append(self.headers["Authorization"])
            super().do_POST()

    seen = []
    model.RequestHandlerClass = Recording
    return seen


def find_server(variable):
    if variable not in os.environ:
        pytest.skip(f"{variable} names no server")
    return urlsplit(os.environ[variable])


def with_password(url, password):
    secret = ":" + password if password else ""
    return url._replace(netloc=f"{url.username}{secret}@{url.hostname}:{url.port}").geturl()


def test_a_password_in_the_keyring(dbagent, keyring):
    url = find_server("DBA_TEST_POSTGRES")
    assert "keyring" in dbagent("db", "add", "pg", with_password(url, quote(WRONG, ""))).stderr
    assert keyring.lookup("database/pg") == WRONG
    assert "password" in dbagent("query", "SELECT 1", status=1).stderr

    dbagent("db", "add", "pg", url.geturl())
    assert dbagent("query", "SELECT 1 AS n", "-o", "jsonl").stdout == '{"n":1}\n'

    dbagent("db", "remove", "pg")
    assert keyring.lookup("database/pg") is None


def test_a_password_without_a_keyring(dbagent, environment):
    url = find_server("DBA_TEST_POSTGRES")
    said = dbagent("db", "add", "pg", url.geturl()).stderr
    assert "password was not saved" in said and "--password-env" in said
    assert json.loads(dbagent("db", "list", "--json").stdout)[0]["url"] == with_password(url, "")
    assert "No keyring is available" in dbagent("query", "SELECT 1", status=1).stderr

    dbagent("db", "add", "pg", url.geturl(), "--password-env", "PG_SECRET")
    assert "PG_SECRET, which is not set" in dbagent("query", "SELECT 1", status=1).stderr
    environment["PG_SECRET"] = url.password
    dbagent("query", "SELECT 1")


def test_where_a_key_comes_from(dbagent, environment, keyring, keys, model, shop):
    def ask():
        model.script(say("Hello."))
        dbagent("ask", "Hello?", "--db", shop, "--provider", "lab")

    dbagent("provider", "add", "lab", "--base-url", model.url, "--api-key-env", "LAB_KEY")
    keyring.store("provider/lab", "from-keyring")
    environment["OPENAI_API_KEY"] = "of-another-provider"
    ask()
    environment["LAB_KEY"] = "from-its-variable"
    ask()
    environment["DBAGENT_API_KEY"] = "general"
    ask()
    assert keys == ["Bearer from-keyring", "Bearer from-its-variable", "Bearer general"]

    dbagent("provider", "remove", "lab")
    assert keyring.lookup("provider/lab") is None


def test_another_providers_key_is_not_sent_to_an_address(dbagent, environment, keys, model, shop):
    environment["OPENAI_API_KEY"] = KEY
    model.script(say("Hello."))
    dbagent("ask", "Hello?", "--db", shop, "--base-url", model.url)
    assert keys == [None]


def test_a_stuck_keyring_is_given_up_on(dbagent, keyring, closed_port, model, shop):
    dbagent("provider", "add", "lab", "--base-url", model.url, "--api-key-env", "LAB_KEY")
    keyring.freeze()

    said = dbagent("db", "add", "pg", f"postgres://u:{MARK}@127.0.0.1:{closed_port}/d").stderr
    assert "The keyring does not answer, so the password was not saved" in said
    said = dbagent("ask", "Who?", "--db", shop, "--provider", "lab", status=2).stderr
    assert "does not answer" in said and "LAB_KEY" in said


def test_a_stuck_bus_is_given_up_on(dbagent, environment, closed_port, tmp_path):
    with socket.socket(socket.AF_UNIX) as silent:
        silent.bind(str(tmp_path / "bus"))
        silent.listen()
        environment["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={tmp_path}/bus"
        done = dbagent("db", "add", "pg", f"postgres://u:{MARK}@127.0.0.1:{closed_port}/d")
    assert "The keyring does not answer" in done.stderr


@pytest.fixture
def watched(dbagent, environment, model, tmp_path):
    """Runs commands with debug messages on, and afterwards looks everywhere for the mark."""
    said = []
    environment.update(G_MESSAGES_DEBUG="all", TMPDIR=str(tmp_path))

    def run(*words, status):
        done = dbagent(*words, status=status)
        said.append(done.stdout + done.stderr)
        return done

    yield run
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [text for text in said if MARK in text] == []
    assert [path for path in files if MARK.encode() in path.read_bytes()] == []
    assert MARK not in json.dumps(model.requests)

    ours = [path for path in files if "dbagent" in path.parent.parts]
    assert ours and {stat.S_IMODE(path.stat().st_mode) for path in ours} == {0o600}


@pytest.mark.parametrize("variable", ["DBA_TEST_POSTGRES", "DBA_TEST_MYSQL"])
def test_planted_passwords(watched, environment, model, variable):
    server = find_server(variable)
    account = f"planted_{os.getpid()}"
    create = (f"CREATE ROLE {account} LOGIN PASSWORD '{MARK}-right'" if "POSTGRES" in variable
              else f"CREATE USER {account} IDENTIFIED BY '{MARK}-right'")
    watched("query", create, "--db", server.geturl(), "--allow-writes", status=0)

    database = "postgres" if "POSTGRES" in variable else "information_schema"
    url = server._replace(netloc=f"{account}@{server.hostname}:{server.port}", path=database)
    right, wrong = with_password(url, f"{MARK}-right"), with_password(url, quote(WRONG, ""))
    model.script(call("query", sql="SELECT nope"), call("query", sql="SELECT 1"), say("One."))

    assert "One." in watched("ask", "Who?", "--db", right, *model.flags, status=0).stdout
    watched("ask", "Who?", "--db", wrong, *model.flags, status=1)
    watched("tool", "list_tables", "--db", with_password(url, WRONG), status=None)
    watched("query", "SELECT 1", "--db", f"{url.geturl()}?password={MARK}", status=1)
    watched("db", "add", "saved", wrong, status=0)
    watched("conversations", "list", status=0)
    watched("conversations", "export", "last", status=0)

    environment["DBAGENT_DB_URL"] = wrong
    watched("query", "SELECT 1", status=1)
    watched("config", status=0)
    watched("query", f"DROP USER {account}", "--db", server.geturl(), "--allow-writes", status=0)


def test_planted_keys_and_slips(watched, environment, keys, model, shop, closed_port):
    environment["DBAGENT_API_KEY"] = KEY
    model.script(say(f"Incorrect API key provided: {KEY}", status=401), say("Hello."))
    watched("ask", "Who?", "--db", shop, *model.flags, status=1)
    watched("ask", "Who?", "--resume", "last", *model.flags, "--json", status=0)
    watched("config", status=0)
    assert keys == [f"Bearer {KEY}"] * 2

    url = f"postgres://u:{MARK}@127.0.0.1:{closed_port}/d"
    for slip in (["db", "add", url, "pg"], ["db", "use", url], ["query", "1", f"--bd={url}"],
                 ["query", "1", "--db", url.replace("postgres", "postgers")],
                 ["query", "1", "--db", url.replace("://", ":/")],
                 ["query", "1", "--db", url.replace(str(closed_port), "port")],
                 ["db", "add", "pg", url, "--password-env", f"{MARK}!"],
                 ["provider", "add", "lab", "--base-url", f"http://u:{MARK}@127.0.0.1/v1"],
                 ["provider", "add", "lab", "--base-url", f"http://127.0.0.1/v1?key={MARK}"],
                 ["provider", "add", "lab", "--base-url", model.url, "--api-key-env", KEY],
                 ["config", "set", "llm.api_key", KEY], ["config", "set", "database.url", url]):
        assert watched(*slip, status=None).returncode in (1, 2), slip


def test_children_are_given_no_secret(watched, environment, shop, closed_port, tmp_path):
    """Each child is a script that writes down its arguments, for the search, and then fails."""
    for name in "ssh", "llama-server":
        (tmp_path / name).write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/{name}.argv\nexit 1\n')
        (tmp_path / name).chmod(0o700)
    (tmp_path / "tiny.gguf").write_bytes(b"GGUF" + bytes(100))
    environment.update(PATH=f"{tmp_path}:{environment['PATH']}", DBAGENT_API_KEY=KEY)

    watched("query", "SELECT 1", "--db",
            f"postgres://u:{MARK}@127.0.0.1:{closed_port}/d?ssh=me@127.0.0.1:{closed_port}",
            status=1)
    watched("ask", "Who?", "--db", shop, "--provider", "local", "--model", tmp_path / "tiny.gguf",
            status=1)
    assert "127.0.0.1" in (tmp_path / "ssh.argv").read_text()
    assert "tiny.gguf" in (tmp_path / "llama-server.argv").read_text()


def test_its_own_arguments_are_wiped(binary, environment, model):
    url = find_server("DBA_TEST_POSTGRES")
    model.script(say("Waiting", hold=(hold := threading.Event())))
    with subprocess.Popen([binary, "ask", "Who?", "--db", url.geturl(), *model.flags],
                          env=environment, stdout=subprocess.DEVNULL) as process:
        wait_for(lambda: model.requests)
        arguments = Path(f"/proc/{process.pid}/cmdline").read_text()
        hold.set()
    assert "--db" in arguments and url.password not in arguments


def test_an_option_that_is_not_saved_is_named(dbagent):
    said = dbagent("db", "add", "far", f"odbc://far?ClientSecret={MARK}&Port=1").stderr
    assert "“ClientSecret” holds a secret" in said and MARK not in said
    assert json.loads(dbagent("db", "list", "--json").stdout)[0]["url"] == "odbc://far:1"
