"""Two ODBC data sources, in a private odbc.ini: the test PostgreSQL, and SQLite without a file.

    DBA_TEST_ODBC_POSTGRES, DBA_TEST_ODBC_SQLITE   their URLs
"""

import os
from pathlib import Path
from urllib.parse import urlsplit

from support.servers import NotInstalled, Servers


def find_library(name: str, package: str) -> str:
    for folder in ("lib/*/odbc", "lib/odbc", "lib64"):
        for path in Path("/usr").glob(f"{folder}/{name}"):
            return str(path)
    raise NotInstalled(package)


def start(servers: Servers) -> dict[str, str]:
    if "DBA_TEST_POSTGRES" not in os.environ:
        raise NotInstalled("postgres")
    postgres = urlsplit(os.environ["DBA_TEST_POSTGRES"])

    sources = servers.folder / "odbc.ini"
    sources.write_text(f"""\
[dbagent-postgres]
Driver = {find_library("psqlodbcw.so", "odbc-postgresql")}
Servername = {postgres.hostname}
Port = {postgres.port}

[dbagent-sqlite]
Driver = {find_library("libsqlite3odbc.so", "libsqliteodbc")}
""")
    login = f"{postgres.username}:{postgres.password}"
    return {"ODBCINI": str(sources),
            "DBA_TEST_ODBC_POSTGRES": f"odbc://{login}@dbagent-postgres/postgres",
            "DBA_TEST_ODBC_SQLITE": "odbc://dbagent-sqlite"}
