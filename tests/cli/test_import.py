"""dbagent import and the import_csv tool, on the three SQL engines."""

import json
import signal
import subprocess

import pytest

from support.databases import ENGINES, scratch_database
from support.desktop import wait_for

everywhere = pytest.mark.parametrize("database", ENGINES, indirect=True)

AWKWARD = """
CREATE TABLE source (id BIGINT, code TEXT, note TEXT, price DECIMAL(12, 2), ratio DOUBLE PRECISION,
                     day DATE, seen {time}, paid BOOLEAN, raw {binary});
INSERT INTO source VALUES
  (9007199254740993, '0042', 'a"b, c;\n€ 😀\t{backslash}N', 1234.5, 1.5e-7, '2025-01-02',
   '2025-01-31 14:05:09.25', TRUE, {bytes}),
  (-1, '7', '', -0.75, 0.1, '1999-12-31', '2000-01-01 00:00:00.5', FALSE, NULL),
  (2, NULL, '=1+1', NULL, NULL, NULL, NULL, NULL, NULL),
  (3, ' 8 ', 'NULL', 10.01, 1e300, '2025-03-04', NULL, TRUE, {bytes});
"""
SPELLINGS = {
    "sqlite": {"time": "DATETIME", "binary": "BLOB", "bytes": "x'ff0041'", "backslash": "\\"},
    "postgres": {"time": "timestamp", "binary": "bytea", "bytes": r"'\xff0041'", "backslash": "\\"},
    "mysql": {"time": "DATETIME(6)", "binary": "BLOB", "bytes": "x'ff0041'", "backslash": "\\\\"},
}


@pytest.fixture
def database(request, tmp_path):
    with scratch_database(getattr(request, "param", "sqlite"), tmp_path) as made:
        yield made


@pytest.fixture
def load(dbagent, database, tmp_path):
    def run(text, *flags, status=0):
        (tmp_path / "Sales 2025.csv").write_text(text)
        return dbagent("import", "Sales 2025.csv", "--db", database.url, "--allow-writes", *flags,
                       status=status)

    return run


@pytest.fixture
def tool(dbagent, database):
    def run(name, *flags, status=0, **arguments):
        return json.loads(dbagent("tool", name, "--db", database.url, "--allow-system", "--args",
                                  json.dumps(arguments), *flags, status=status).stdout)

    return run


def numbered(n_rows):
    return "id,name\n" + "".join(f"{i},row {i}\n" for i in range(n_rows))


@everywhere
def test_a_total_after_the_sample_is_left_out(load, dbagent, database):
    done = load("item,price\n" + "pen,$1.50\n" * 21_000 + 'Total,"$31,500.00"\n', "--json")
    assert json.loads(done.stdout)["notes"] == [
        "Line 21002 is the total of the rows above it, and is left out.",
        "“price” is read as amounts in $."]
    total = dbagent("query", "SELECT sum(price) AS n FROM sales_2025", "--db", database.url,
                    "--json")
    assert json.loads(total.stdout)["rows"] == [{"n": 31500}]


@everywhere
def test_third_party_samples_give_their_values(dbagent, database, shared_data):
    samples = sorted((shared_data / "csv").glob("*.csv"))
    assert len(samples) == 11
    for sample in samples:
        dbagent("import", sample, "--table", f"t_{sample.stem}", "--db", database.url,
                "--allow-writes")
    script = ";".join(f"SELECT * FROM t_{sample.stem}" for sample in samples)
    results = dbagent("query", script, "--db", database.url, "--json").stdout
    decoder = json.JSONDecoder(parse_int=str, parse_float=str)
    for sample in samples:
        result, end = decoder.raw_decode(results := results.lstrip())
        results = results[end:]
        assert result["rows"] == json.loads(sample.with_suffix(".json").read_text()), sample.name


@everywhere
def test_export_then_import_gives_the_same_table(dbagent, database, tool, tmp_path):
    def read(table):
        return json.loads(dbagent("query", f"SELECT * FROM {table} ORDER BY id", "--json", "--db",
                                  database.url).stdout)["rows"]

    database.run(AWKWARD.format(**SPELLINGS[database.engine])
                 + "CREATE TABLE appended AS SELECT * FROM source WHERE 1 = 0;")
    path = tool("export_data", table="source")["data"]["path"]
    source = read("source")
    for table in ("created", "appended"):
        tool("import_csv", "--allow-writes", "--yes", path=path, table=table)
        assert len(source) == 4 and read(table) == source


@pytest.mark.parametrize(("database", "kind", "written", "read", "stored"), [
    ("mysql", "BIT(8)", "5", "v + 0", "5"),
    ("mysql", "BIT(1)", r"\x01", "v + 0", "1"),
    ("mysql", "POINT", r"\x000000000101000000000000000000f03f0000000000000040", "ST_Y(v)", "2"),
    ("mysql", "BIGINT UNSIGNED", "18446744073709551615", "v", "18446744073709551615"),
    ("postgres", "bit(4)", "0101", "v", "0101"),
    ("postgres", "timestamptz", "-infinity", "v", "-infinity"),
    ("sqlite", "timestamp", "2025-01-31T14:05:09Z", "v", "2025-01-31 14:05:09+00:00"),
], indirect=["database"])
def test_a_table_takes_the_values_of_its_own_types(database, load, kind, written, read, stored):
    database.run(f"CREATE TABLE t (v {kind})")
    load(f"v\n{written}\n", "--table", "t")
    assert database.run(f"SELECT {read} FROM t") == stored


@everywhere
def test_a_bad_row_is_named_and_nothing_is_added(database, load):
    database.run("CREATE TABLE t (id INTEGER PRIMARY KEY, name TEXT);"
                 "INSERT INTO t VALUES (5, 'x')")
    done = load('NAME,id\n"two\nlines",1\n\ny,5\nz,6\n', "--table", "t", status=1)
    assert "Line 5: " in done.stderr
    assert database.run("SELECT * FROM t") == "5|x"


@everywhere
def test_a_late_fault_leaves_no_table(database, load):
    done = load(numbered(45000) + "1,2,3\n", status=1)
    assert "Line 45002: The row has 3 values" in done.stderr
    assert database.list_tables() == []


@everywhere
def test_a_late_code_makes_its_column_text(database, load):
    report = json.loads(load(numbered(21000) + "0042,code\n", "--json").stdout)
    assert (report["table"], report["rows"], report["created"]) == ("sales_2025", 21001, True)
    assert report["columns"] == [{"name": "id", "type": "text"}, {"name": "name", "type": "text"}]
    assert database.run("SELECT count(*), min(CASE name WHEN 'code' THEN id END) FROM sales_2025"
                        ) == "21001|0042"


@everywhere
def test_an_interrupt_leaves_no_table(binary, environment, database, tmp_path):
    (tmp_path / "long.csv").write_text("id,name\n" + "1,row\n" * 5_000_000)
    process = subprocess.Popen([binary, "import", "long.csv", "--db", database.url,
                                "--allow-writes"], env=environment, cwd=tmp_path)
    try:
        wait_for({
            "sqlite": lambda: list(tmp_path.glob("*-journal")),
            "postgres": lambda: database.run("SELECT 1 FROM pg_stat_progress_copy "
                                             "WHERE datname = current_database()"),
            "mysql": database.list_tables,
        }[database.engine], "the import to begin")
    finally:
        process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    assert database.list_tables() == []


@everywhere
def test_names_stay_names(database, load):
    load('select,"a""; DROP TABLE t; --",b`c\n1,2,3\n', "--table", "order")
    assert database.list_tables() == ["order"]


def test_long_values_and_wide_rows_arrive_whole(database, load):
    load("id,text\n" + "".join(f"{i},{str(i) * 400_000}\n" for i in range(1, 8)), "--table", "long")
    assert database.run("SELECT sum(length(text)), sum(ltrim(text, id) = '') FROM long"
                        ) == "2800000|7"
    load("".join(",".join(f"{row}{i}" for i in range(600)) + "\n" for row in "c12"))
    assert database.run("SELECT c0, c599 FROM sales_2025") == "10|1599\n20|2599"


def test_an_open_date_order_is_asked_about(database, load):
    text = "day\n01/02/2025\n"
    assert "--date-order" in load(text, status=2).stderr
    assert database.list_tables() == []
    assert load(text, "--date-order", "dmy").stdout == (
        "Imported 1 row into the new table sales_2025.\n")
    load(text, "--date-order", "mdy")
    assert database.run("SELECT day FROM sales_2025") == "2025-02-01\n2025-01-02"


def test_types_can_be_chosen(database, load):
    assert "Line 3: “n/a” in the column “b”" in load("a,b\n1,2\n3,n/a\n", "--types", "b=integer",
                                                     status=1).stderr
    load("a,b\n1,007\n", "--types", "a=text,b=integer")
    assert database.run("SELECT typeof(a), b FROM sales_2025") == "text|7"


def test_utf16_is_an_option(dbagent, database, tmp_path):
    (tmp_path / "t.csv").write_text("a\tb\r\nÖl\t1\r\n", encoding="utf-16")
    command = ("import", "t.csv", "--db", database.url, "--allow-writes")
    assert "UTF-16" in dbagent(*command, status=1).stderr
    dbagent(*command, "--encoding", "utf-16")
    assert database.run("SELECT a, b FROM t") == "Öl|1"


def test_every_gate_holds(dbagent, database, tool, tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "t.csv").write_text("a\n1\n")
    allowed = ("--allow-writes", "--yes")
    dbagent("import", "t.csv", "--db", database.url, status=3)
    for flags, path, reason in [(("--yes",), "t.csv", "read-only"),
                                (("--allow-writes",), "t.csv", "approval"),
                                ((*allowed, "--scope", "other"), "t.csv", "scope"),
                                ((*allowed, "--work-dir", "work"), "../t.csv", "working folder")]:
        assert reason in tool("import_csv", *flags, path=path, status=3)["text"]
    assert database.list_tables() == []


def test_an_export_is_not_read_through_an_import(database, tool):
    database.run("CREATE TABLE people (email TEXT); INSERT INTO people VALUES ('a@example.com')")
    path = tool("export_data", table="people")["data"]["path"]
    allowed = ("--allow-writes", "--yes")
    failed = tool("import_csv", *allowed, path=path, types="email=integer", status=1)
    shifted = tool("import_csv", *allowed, path=path, header_line=2)
    assert "example.com" not in json.dumps([failed, shifted])


def test_importing_an_export_is_warned_of_or_refused(dbagent, database, tool):
    database.run("CREATE TABLE people (email TEXT);"
                 "INSERT INTO people VALUES ('a@example.com'), ('b@example.com')")
    path = tool("export_data", table="people", format="sql")["data"]["path"]
    allowed = ("--allow-writes", "--yes")
    arguments = {"path": path, "table": "copy", "delimiter": "|"}
    tool("import_csv", *allowed, "--scope", "copy", **arguments, status=3)
    assert database.list_tables() == ["people"]

    done = dbagent("tool", "import_csv", "--db", database.url, "--allow-system", *allowed,
                   "--args", json.dumps(arguments))
    assert "The model could then read its values" in done.stderr
    assert "example.com" not in json.loads(done.stdout)["text"]
