"""An empty database of a test's own on each SQL engine, read with the engine's own client."""

import contextlib
import os
import sqlite3
import subprocess
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from support import postgres

ENGINES = ("sqlite", "postgres", "mysql")


@dataclass
class Database:
    """`run` takes a script, and gives the rows of its last statement as lines of a|b."""

    engine: str
    url: str
    run: Callable[[str], str]

    def list_tables(self) -> list[str]:
        schema = "'public'" if self.engine == "postgres" else "database()"
        return sorted(self.run(
            "SELECT name FROM sqlite_schema WHERE type = 'table'" if self.engine == "sqlite" else
            f"SELECT table_name FROM information_schema.tables WHERE table_schema = {schema}"
        ).split())


def run_sqlite(path: Path, script: str) -> str:
    with contextlib.closing(sqlite3.connect(path)) as database:
        if not script.startswith("SELECT"):
            database.executescript(script)
            return ""
        return "\n".join("|".join(map(str, row)) for row in database.execute(script))


def run_mysql(url: str, script: str) -> str:
    parts = urlsplit(url)
    return subprocess.run(
        ["mariadb", "--no-defaults", "-BN", "--default-character-set=utf8mb4",
         f"-h{parts.hostname}", f"-P{parts.port}", f"-u{parts.username}", parts.path[1:]],
        env={**os.environ, "MYSQL_PWD": parts.password or ""}, input=script, text=True,
        stdout=subprocess.PIPE, check=True,
    ).stdout.strip().replace("\t", "|")


@contextlib.contextmanager
def scratch_database(engine: str, folder: Path) -> Iterator[Database]:
    name = "test_" + uuid.uuid4().hex[:8]
    if engine == "sqlite":
        path = folder / f"{name}.db"
        run_sqlite(path, "VACUUM")
        yield Database(engine, str(path), lambda script: run_sqlite(path, script))
    elif engine == "postgres":
        with postgres.scratch_database("") as url:
            yield Database(engine, url, lambda script: postgres.psql(url, script))
    else:
        server = os.environ.get("DBA_TEST_MYSQL") or pytest.skip("MariaDB is not running")
        url = f"{server.rpartition('/')[0]}/{name}"
        run_mysql(server, f"CREATE DATABASE {name} CHARACTER SET utf8mb4")
        try:
            yield Database(engine, url, lambda script: run_mysql(url, script))
        finally:
            run_mysql(server, f"DROP DATABASE {name}")
