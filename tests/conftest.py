"""Fixtures for the tests that run the real program, in a scratch home folder."""

import os
import socket
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from support.desktop import Desktop, Window
from support.model_server import ScriptedModel

SOURCE = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("DBA_BUILD_DIR", SOURCE / "_build")).resolve() / "src/dbagent"
INHERITED = ("PATH", "DBAGENT_DUCKDB_LIBRARY", "ODBCINI", "ODBCSYSINI")

SHOP = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, email TEXT, country TEXT);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers (id),
                     placed DATE, total NUMERIC);
CREATE INDEX orders_placed ON orders (placed);
CREATE VIEW big_orders AS SELECT * FROM orders WHERE total > 50;
INSERT INTO customers VALUES (1, 'Alder Ltd', 'alder@example.com', 'DE'),
  (2, 'Birch Ltd', 'birch@example.com', 'FR'), (3, 'Cedar Ltd', NULL, 'DE');
INSERT INTO orders VALUES (1, 1, '2024-01-05', 120.5), (2, 1, '2024-02-11', 30),
  (3, 2, '2024-02-20', 75.25), (4, 3, '2024-03-02', 12);
"""


@pytest.fixture
def binary():
    return BINARY


@pytest.fixture
def closed_port():
    """A loopback port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture
def environment(tmp_path, closed_port):
    """All that the program inherits; a test may add to it. It holds no key and no bus."""
    home = tmp_path / "home"
    (home / "run").mkdir(parents=True, mode=0o700)
    return {
        **{name: os.environ[name] for name in INHERITED if name in os.environ},
        "HOME": str(home),
        "XDG_RUNTIME_DIR": str(home / "run"),
        "LANG": "C.UTF-8",
        "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        "OLLAMA_BASE_URL": f"http://127.0.0.1:{closed_port}",
        "DBAGENT_DISCOVER_PORTS": "",
        "DBAGENT_DISCOVER_SOCKETS": "",
        "G_DEBUG": "fatal-criticals",
        "G_SLICE": "always-malloc",
        "LSAN_OPTIONS": f"suppressions={SOURCE}/tests/support/leaks.supp:print_suppressions=0",
        "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1",
    }


@pytest.fixture
def german(environment):
    """Has the program speak German, and write its numbers with a decimal comma."""
    if "DBA_LOCALES" not in os.environ:
        pytest.skip("DBA_LOCALES names no folder that holds de_DE.UTF-8")
    # glibc's newlocale() leaks wherever LOCPATH is set.
    environment.update(LANG="de_DE.UTF-8", LOCPATH=os.environ["DBA_LOCALES"],
                       TEXTDOMAINDIR=str(BINARY.parent.parent / "po"),
                       ASAN_OPTIONS="detect_leaks=0")


@pytest.fixture
def dbagent(environment, tmp_path):
    """Runs a command in the scratch folder, and checks its exit status unless that is None."""
    def run(*arguments, status=0, input="", timeout=120):
        done = subprocess.run([BINARY, *map(str, arguments)], input=input, capture_output=True,
                              text=isinstance(input, str), env=environment, cwd=tmp_path,
                              timeout=timeout)
        assert "Sanitizer" not in str(done.stderr), done.stderr
        assert status in (None, done.returncode), (done.returncode, done.stdout, done.stderr)
        return done

    return run


@pytest.fixture
def shop(tmp_path):
    """A SQLite file with three customers and four orders."""
    path = tmp_path / "shop.db"
    database = sqlite3.connect(path)
    database.executescript(SHOP)
    database.close()
    return path


@pytest.fixture
def shared_data():
    """The third-party data beside the checkout."""
    path = SOURCE.parent / "shared/data"
    if not path.is_dir():
        pytest.skip("the third-party data is not beside the checkout")
    return path


@pytest.fixture
def model():
    server = ScriptedModel()
    yield server
    server.close()


@pytest.fixture(scope="session")
def desktop(tmp_path_factory):
    started = Desktop(tmp_path_factory.mktemp("desktop"))
    yield started
    started.close()


@pytest.fixture
def launch(desktop, environment, tmp_path):
    """Opens the window. Any warning, critical or sanitizer report in its log fails the test."""
    windows = []

    def start(*arguments):
        # GTK frees little as it exits, so leaks are left to the C tests.
        windows.append(Window(desktop, [BINARY, *map(str, arguments)],
                              {"ASAN_OPTIONS": "detect_leaks=0", **environment}, tmp_path))
        return windows[-1]

    start.windows = windows
    yield start
    for window in windows:
        if window.process.returncode is None:
            window.close()


def pytest_exception_interact(node, call, report):
    """Leaves a picture of the screen and the widget tree beside a failed window test."""
    launched = getattr(node, "funcargs", {}).get("launch")
    for window in launched.windows if launched else []:
        if window.process.poll() is None:
            window.screenshot(window.log.with_suffix(".png"), whole_screen=True)
            window.log.with_suffix(".txt").write_text(window.describe())
            print(f"\nSee {window.log.with_suffix('')}.png, .txt and .log", file=sys.stderr)
