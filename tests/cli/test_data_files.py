"""CSV, Parquet, JSON and DuckDB files as databases."""

import json
import os

import pytest

CLEAN = "id,name,zip,price,sold\n1,Köln,01067,1234.50,2024-01-31\n2,\"a,b\",20095,0.10,2024-02-01\n"
ROWS = [{"id": 1, "name": "Köln", "zip": "01067", "price": 1234.5, "sold": "2024-01-31"},
        {"id": 2, "name": "a,b", "zip": "20095", "price": 0.1, "sold": "2024-02-01"}]
SPREADSHEET = ("\ufeffSales report;;;;;\r\n;;;;;\r\nid;name;zip;price;sold;\r\n"
               "1; Köln ;01067;1.234,50;31.01.2024;\r\n2;a,b;20095;0,10;01.02.2024;\r\n;;;;;\r\n")
RECORDS = [{"id": 9007199254740993, "who": {"email": "one@example.com"}, "day": "01-02-2024"},
           {"id": 2, "who": None, "day": None}]

needs_duckdb = pytest.mark.skipif("DBAGENT_DUCKDB_LIBRARY" not in os.environ,
                                  reason="libduckdb is not installed")
either_engine = pytest.mark.parametrize(
    "scheme", ["", pytest.param("duckdb://", marks=needs_duckdb)])


@pytest.fixture
def rows(dbagent):
    def run(database, sql, *flags):
        return json.loads(dbagent("query", sql, "--db", database, "--json", *flags).stdout)["rows"]

    return run


@either_engine
@pytest.mark.parametrize("name, text", [("Sales 2024.csv", CLEAN), ("sales-2024.CSV", SPREADSHEET)],
                         ids=["clean", "spreadsheet"])
def test_a_csv_file_is_a_table(rows, tmp_path, scheme, name, text):
    (tmp_path / name).write_text(text, newline="")
    assert rows(f"{scheme}{tmp_path / name}", "SELECT * FROM sales_2024") == ROWS


@either_engine
def test_amounts_are_numbers_and_both_readers_are_told(dbagent, tmp_path, scheme):
    (tmp_path / "t.csv").write_text("day;price\n01.02.2025;1.234,50 €\n")
    database = ["--db", f"{scheme}{tmp_path}/t.csv"]
    done = dbagent("query", "SELECT price * 2 AS n FROM t", "--json", *database)
    assert json.loads(done.stdout)["rows"] == [{"n": 2469}]
    assert "01.02.2025 is read with the day first" in done.stderr
    described = dbagent("tool", "describe_table", "--args", '{"table": "t"}', *database)
    assert "in €" in json.loads(described.stdout)["text"]


def test_only_csv_opens_without_the_library(dbagent, rows, environment, tmp_path):
    environment["DBAGENT_DUCKDB_LIBRARY"] = str(tmp_path / "absent.so")
    (tmp_path / "t.tsv").write_text("a\tb\n0.1\t1\n0.2\t2\n-0.3\t3\n")
    (tmp_path / "t.json").write_text("[]")
    assert rows("t.tsv", "SELECT sum(a) OVER (ORDER BY b ROWS 1 PRECEDING) AS a, "
                "sum(b) OVER (ORDER BY b ROWS 1 PRECEDING) / 2 AS b FROM t") == [
        {"a": 0.1, "b": 0}, {"a": 0.3, "b": 1}, {"a": -0.1, "b": 2}]
    assert "Install libduckdb" in dbagent("query", "FROM t", "--db", "t.json", status=1).stderr


@either_engine
def test_an_ambiguous_file_says_how_to_open_it(dbagent, rows, tmp_path, scheme):
    (tmp_path / "t.csv").write_text("day,n\n01/02/2024,1\n03/04/2024,2\n")
    done = dbagent("query", "SELECT 1", "--db", f"{scheme}{tmp_path}/t.csv", status=None)
    assert done.returncode != 0 and "01/02/2024" in done.stderr

    urls = [word for word in done.stderr.split() if "?date-order=" in word]
    assert [rows(url, "SELECT min(day) AS d FROM t") for url in urls] == [
        [{"d": "2024-02-01"}], [{"d": "2024-01-02"}]]


def test_another_encoding_is_named_in_the_url(dbagent, rows, tmp_path):
    (tmp_path / "t.csv").write_text(CLEAN, encoding="cp1252")
    done = dbagent("query", "SELECT 1", "--db", "t.csv", status=None)
    assert rows(done.stderr.split()[-1], "SELECT * FROM t") == ROWS


@either_engine
def test_a_data_file_is_never_written(dbagent, tmp_path, scheme):
    (tmp_path / "t.csv").write_text(CLEAN)
    done = dbagent("query", "DELETE FROM t", "--allow-writes", "--db", f"{scheme}{tmp_path}/t.csv",
                   status=1)
    assert "A data file is read-only" in done.stderr
    assert (tmp_path / "t.csv").read_text() == CLEAN


def test_a_huge_csv_file_is_refused_at_once(dbagent, tmp_path):
    with (tmp_path / "t.csv").open("wb") as file:
        file.truncate(501_000_000)
    assert "larger than 500 MB" in dbagent("query", "SELECT 1", "--db", "t.csv", status=2).stderr


@needs_duckdb
@pytest.mark.parametrize("name, text", [
    ("log [1].json", "\ufeff" + json.dumps(RECORDS, indent=2)),
    ("log 1.jsonl", "".join(json.dumps(record) + "\r\n" for record in RECORDS))],
    ids=["array", "lines"])
def test_a_json_file_is_a_table(dbagent, rows, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert rows(name, "FROM log_1") == RECORDS

    arguments = json.dumps({"sql": "SELECT id, upper(who.email[1:3]) AS x FROM log_1"})
    seen = json.loads(dbagent("tool", "query", "--args", arguments, "--db", name).stdout)
    assert "9007199254740993" in seen["text"] and "ONE" not in seen["text"]


@needs_duckdb
def test_parquet_is_written_and_read_exactly(dbagent, binary, rows, shop, tmp_path):
    sql = ("SELECT 9007199254740993 AS id, 0.1 + 0.2 AS real, '0042' AS code, x'00ff' AS bytes, "
           "NULL AS missing, placed, total, 1 AS id FROM orders WHERE orders.id < 3")
    written = dbagent("query", sql, "--db", shop, "--output", "parquet", input=b"").stdout
    (tmp_path / "year=1").mkdir()
    (tmp_path / "year=1/out.parquet").write_bytes(written)

    read = json.loads(dbagent("query", "FROM out", "--db", "year=1/out.parquet", "--json").stdout)
    assert written[:4] == written[-4:] == b"PAR1"
    assert read["rows"] == rows(shop, sql)
    assert read["types"][:4] == ["BIGINT", "DECIMAL(18,17)", "VARCHAR", "BLOB"]
    assert read["types"][5:7] == ["DATE", "DECIMAL(18,1)"]


@needs_duckdb
@pytest.mark.parametrize("name", ["t.parquet", "t.json", "t.duckdb"])
def test_a_wrong_or_missing_file_is_named(dbagent, tmp_path, name):
    assert "does not exist" in dbagent("query", "SELECT 1", "--db", name, status=1).stderr
    (tmp_path / name).write_text("{this is something else\n" * 9)
    complaint = dbagent("query", "SELECT 1", "--db", name, status=1).stderr
    assert name in complaint and "/proc" not in complaint


@needs_duckdb
def test_other_files_are_out_of_reach_even_with_writes(dbagent, rows, tmp_path):
    (tmp_path / "own.duckdb").touch()
    (tmp_path / "other.csv").write_text(CLEAN)
    own = ["--db", "own.duckdb", "--allow-writes"]
    dbagent("query", "CREATE TABLE t AS SELECT 7 AS n; COMMENT ON TABLE t IS 'x'", *own)
    for sql in "FROM 'other.csv'", "COPY t TO 'out.csv'", "SET enable_external_access = true":
        dbagent("query", sql, *own, status=1)

    arguments = json.dumps({"sql": "UPDATE t SET n = 8"})
    dbagent("tool", "execute", "--args", arguments, *own, "--yes")
    assert rows("own.duckdb", "FROM t") == [{"n": 8}]
    assert not (tmp_path / "out.csv").exists()
