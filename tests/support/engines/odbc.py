"""Two ODBC data sources, in a private odbc.ini: the test PostgreSQL, and SQLite without a file.

    DBA_TEST_ODBC_POSTGRES, DBA_TEST_ODBC_SQLITE   their URLs
"""

import configparser
import os
from pathlib import Path
from urllib.parse import urlsplit

from support.servers import NotInstalled, Servers


def find_driver(library: str, package: str) -> str:
    """The name under which it is registered."""
    drivers = configparser.ConfigParser(strict=False, interpolation=None)
    drivers.read(Path(os.environ.get("ODBCSYSINI", "/etc"), "odbcinst.ini"))
    for name in drivers.sections():
        if library in drivers[name].get("Driver", ""):
            return name
    raise NotInstalled(package)


def start(servers: Servers) -> dict[str, str]:
    if "DBA_TEST_POSTGRES" not in os.environ:
        raise NotInstalled("postgres")
    postgres = urlsplit(os.environ["DBA_TEST_POSTGRES"])

    sources = servers.folder / "odbc.ini"
    sources.write_text(f"""\
[dbagent-postgres]
Driver = {find_driver("psqlodbcw.so", "odbc-postgresql")}
Servername = {postgres.hostname}
Port = {postgres.port}

[dbagent-sqlite]
Driver = {find_driver("libsqlite3odbc.so", "libsqliteodbc")}
""")
    login = f"{postgres.username}:{postgres.password}"
    return {"ODBCINI": str(sources),
            "DBA_TEST_ODBC_POSTGRES": f"odbc://{login}@dbagent-postgres/postgres",
            "DBA_TEST_ODBC_SQLITE": "odbc://dbagent-sqlite"}
