"""The engine odbc from the command line, against PostgreSQL and SQLite through their drivers."""

import json
import os
from urllib.parse import quote

import pytest

from support.databases import scratch_database

SHOP = """
CREATE TABLE towns (id integer PRIMARY KEY, name varchar(20) NOT NULL);
CREATE TABLE shops (id integer PRIMARY KEY, town integer REFERENCES towns (id) ON DELETE CASCADE);
CREATE INDEX shops_town ON shops (town);
INSERT INTO towns VALUES (1, 'Oslo'), (2, 'Lima');
"""


@pytest.fixture(params=["postgres", "sqlite"])
def database(request, tmp_path):
    """Its url leads through ODBC, and its run() does not."""
    source = os.environ.get(f"DBA_TEST_ODBC_{request.param.upper()}")
    if source is None:
        pytest.skip("the ODBC drivers odbc-postgresql and libsqliteodbc are not installed")

    with scratch_database(request.param, tmp_path) as made:
        made.run(SHOP)
        made.url = (f"{source}?Database={quote(made.url)}" if request.param == "sqlite"
                    else f"{source.rpartition('/')[0]}/{made.url.rpartition('/')[2]}")
        yield made


def tool(dbagent, database, name, *flags, **arguments):
    return json.loads(dbagent("tool", name, "--db", database.url, "--args", json.dumps(arguments),
                              *flags, status=None).stdout)


def test_the_catalog_has_keys_and_indexes(dbagent, database):
    text = tool(dbagent, database, "describe_table", table="shops")["text"]
    assert "towns" in text and "shops_town" in text and "primary key" in text.lower()


def test_computed_numbers_are_numbers_and_codes_stay_text(dbagent, database):
    sql = "SELECT count(*) AS n, '0042' AS code FROM towns"
    assert tool(dbagent, database, "query", sql=sql)["data"]["rows"] == [{"n": 2, "code": "0042"}]


def test_named_parameters_are_bound(dbagent, database):
    said = tool(dbagent, database, "execute_database_query", params={"id": 2, "other": "é'"},
                query="SELECT name FROM towns WHERE id = :id AND name <> :other")
    assert said["data"]["rows"] == [{"name": "Lima"}]


def test_an_approved_write_is_committed(dbagent, database):
    said = tool(dbagent, database, "execute", "--allow-writes", "--yes",
                sql="UPDATE towns SET name = 'Tromsø' WHERE id = 1")
    assert said["data"] == {"rows_affected": 1}
    assert database.run("SELECT name FROM towns WHERE id = 1").strip() == "Tromsø"


def test_an_import_is_whole_or_nothing(dbagent, database, tmp_path):
    rows = "".join(f"{n},é😀{n}\n" for n in range(3, 2503))
    (tmp_path / "good.csv").write_text("id,name\n" + rows)
    (tmp_path / "bad.csv").write_text("id,name\n" + rows + "1,again\n9999,last\n")
    target = ("--db", database.url, "--table", "towns", "--allow-writes")

    dbagent("import", "bad.csv", *target, status=1)
    assert database.run("SELECT count(*) FROM towns").strip() == "2"
    dbagent("import", "good.csv", *target)
    assert database.run("SELECT count(*), max(name) FROM towns").strip() == "2502|é😀999"


def test_an_import_makes_a_table_with_exact_values(dbagent, database, tmp_path):
    (tmp_path / "a.csv").write_text("n,price,day,code\n9007199254740993,10.75,2025-01-31,0042\n")
    dbagent("import", "a.csv", "--db", database.url, "--table", "made", "--allow-writes")
    assert database.run("SELECT * FROM made").strip() == "9007199254740993|10.75|2025-01-31|0042"


@pytest.mark.parametrize("url, advice", [
    ("sqlserver://sa@127.0.0.1:{}/shop", "tdsodbc"),
    ("oracle://ann@127.0.0.1:{}/shop", "Oracle Instant Client"),
    ("odbc://absent", "define the source in ~/.odbc.ini. Defined now: broken."),
    ("odbc://broken", "Install that ODBC driver"),
])
def test_a_missing_driver_is_named(dbagent, environment, tmp_path, closed_port, url, advice):
    (tmp_path / "odbcinst.ini").write_text("")
    (tmp_path / "sources.ini").write_text(f"[broken]\nDriver = {tmp_path}/absent.so\n")
    environment.update(ODBCSYSINI=str(tmp_path), ODBCINI=str(tmp_path / "sources.ini"))

    assert advice in dbagent("query", "--db", url.format(closed_port), "SELECT 1", status=1).stderr
