"""SQL Server through the real FreeTDS, against a stand-in that gives scripted answers."""

import json
import struct
from decimal import Decimal
from pathlib import Path
from urllib.parse import quote

import pytest

from support import servers, tds
from support.engines.odbc import find_library
from support.tds import Failure, Rows, Silence, Typed

QUERIES = Path(__file__).parents[2] / "data/engines/sqlserver"
PLAN = Path(__file__).with_name("plans").joinpath("sqlserver.xml").read_text()


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    if not servers.start_or_skip(lambda: {"path": find_library("libtdsodbc.so", "tdsodbc")}):
        pytest.skip("FreeTDS (tdsodbc) is not installed")
    folder = tmp_path_factory.mktemp("certificates")
    servers.make_certificates(folder)
    return folder


def answer(server, name, *rows, given=()):
    server.on_query(QUERIES / f"{name}.sql", rows, given)


def describe(server, name, kind, columns, definition=None, written=None):
    rows = [("dbo", name, kind, 0, 1, definition, None, None, column, "nvarchar", 0, None, "dbo")
            for column in columns]
    for schema in ("", "dbo"):
        answer(server, "relation", *rows, given=[schema, written or name])
    server.on("FROM sys.all_objects WHERE", Rows([""], [[1]]), given=["dbo", name])


@pytest.fixture
def server(certificates):
    fake = tds.FakeServer(certificates)
    fake.place = f"sqlserver://sa:secret@localhost:{fake.port}/shop"
    fake.url = fake.place + "?encrypt=false"
    fake.on("SELECT 1 AS one", Rows(["one"], [[1]]))
    answer(fake, "server", ("SQL Server 16.0", "dbo"))
    answer(fake, "schemas", ("dbo",))
    answer(fake, "tables", ("dbo", "people", 0, 0, None, None, 2, 8192, 0))
    answer(fake, "columns", ("dbo", "people", 1, "city", "nvarchar(20)", 1, 0, None, None, 0),
           ("dbo", "people", 2, "email", "nvarchar(40)", 1, 0, None, None, 0))
    answer(fake, "routines", ("dbo", "greet all", 1, "(@n int)", None, "CREATE PROC", None),
           ("dbo", "double", 0, "(@n int) RETURNS int", None, "CREATE FUNCTION", None))
    describe(fake, "people", "U", ["city", "email"])
    yield fake
    fake.close()


@pytest.fixture
def tool(dbagent, server):
    def call(name, *flags, **arguments):
        return json.loads(dbagent("tool", name, "--db", server.url, "--args", json.dumps(arguments),
                                  *flags, status=None).stdout)

    return call


@pytest.mark.parametrize("options, encryption", [
    ("sslrootcert={}/ca.crt", tds.ENCRYPTED),
    ("encrypt=true&trustServerCertificate=true", tds.ENCRYPTED),
    ("encrypt=false", tds.LOGIN_ONLY),
    ("sslmode=disable", tds.PLAIN),
])
def test_it_encrypts_as_asked(dbagent, server, certificates, options, encryption):
    dbagent("query", "--db", f"{server.place}?{options.format(certificates)}", "SELECT 1 AS one")
    assert server.logins[0] == tds.Login("sa", "secret", "shop", encryption)


@pytest.mark.parametrize("host, options", [
    ("localhost", ""),
    ("localhost", "sslrootcert={}/other-ca.crt"),
    ("127.0.0.1", "sslrootcert={}/ca.crt"),
])
def test_a_certificate_that_does_not_hold_gets_no_password(dbagent, server, certificates, host,
                                                           options):
    url = f"{server.place.replace('localhost', host)}?{options.format(certificates)}"
    assert "sslrootcert" in dbagent("query", "--db", url, "SELECT 1 AS one", status=1).stderr
    assert server.logins == []


def test_a_server_without_tls_gets_no_password(dbagent, server):
    server.context = None
    url = server.place + "?trustServerCertificate=true"
    assert "encrypt=false" in dbagent("query", "--db", url, "SELECT 1 AS one", status=1).stderr
    assert server.logins == []


@pytest.mark.parametrize("password", ["a;Database=master", " é😀 }=' "])
def test_a_password_arrives_whole(dbagent, server, password):
    dbagent("query", "--db", server.url.replace("secret", quote(password, "")), "SELECT 1 AS one")
    assert (server.logins[0].password, server.logins[0].database) == (password, "shop")


def test_a_refused_login_says_so(dbagent, server):
    said = dbagent("query", "--db", server.url.replace("sa:", "stranger:"), "SELECT 1", status=1)
    assert "Login failed for user" in said.stderr and "Check the user name" in said.stderr


def test_values_are_exact(dbagent, server):
    moment = (507091234567).to_bytes(5, "little") + (739281).to_bytes(3, "little")
    values = {
        "9007199254740993": 9007199254740993,
        "12345678901234567890.10":
            Typed(b"\x6a\x11\x26\x02", b"\x01" + (1234567890123456789010).to_bytes(16, "little")),
        "12.3456": Typed(b"\x6e\x08", struct.pack("<iI", 0, 123456)),
        "0.1": Typed(b"\x6d\x04", struct.pack("<f", 0.1)),
        "0.30000000000000004": Typed(b"\x6d\x08", struct.pack("<d", 0.1 + 0.2)),
        "2025-01-31 14:05:09.1234567": Typed(b"\x2a\x07", moment),
        "2025-01-31 16:05:09.1234567 +02:00": Typed(b"\x2b\x07", moment + struct.pack("<h", 120)),
        "1": Typed(b"\x68\x01", b"\x01"),
        "\\xff0041": b"\xff\x00A",
        "é😀" * 5000: "é😀" * 5000,
        '""': "",
        "": None,
    }
    server.on("SELECT *", Rows([f"c{i}" for i in range(len(values))], [list(values.values())]))

    out = dbagent("query", "--db", server.url, "--output", "csv", "SELECT * FROM kinds").stdout
    assert out.splitlines()[1].split(",") == list(values)


def test_a_failure_after_rows_is_an_error_with_a_hint(dbagent, server):
    server.on("SELECT *", Rows(["n"], [[n] for n in range(3000)]), Failure(8134, "Divide by zero"))
    said = dbagent("query", "--db", server.url, "SELECT * FROM t", status=1).stderr
    assert "Divide by zero (8134)" in said and "NULLIF" in said


def test_a_timeout_cancels_on_the_server(dbagent, server):
    server.on("SELECT *", Silence())
    dbagent("query", "--db", server.url, "--timeout-ms", "500", "SELECT * FROM t", status=1)
    statements = server.list_statements()
    assert statements[statements.index("SELECT * FROM t") + 1] == "ATTENTION"


def test_a_read_is_masked_through_a_view_and_rolled_back(tool, server):
    describe(server, "contacts", "V", ["city", "line"],
             "CREATE VIEW contacts AS SELECT city, email AS line FROM people")
    server.on("FROM contacts", Rows(["city", "line"], [["Oslo", "somebody"]]))

    text = tool("query", sql="SELECT TOP 5 * FROM contacts")["text"]
    assert "Oslo" in text and "somebody" not in text
    statements = server.list_statements()
    assert statements[statements.index("SELECT TOP 5 * FROM contacts") + 1] == "ROLLBACK"
    assert "COMMIT" not in statements


@pytest.mark.parametrize("source, reason", [
    ("alias", "“payroll” is not among the tables in scope"),
    ("sealed", "cannot be checked"),
    ("other.dbo.people", "is another database"),
])
def test_the_scope_holds(tool, server, source, reason):
    describe(server, "payroll", "U", ["pay"], written="alias")
    describe(server, "sealed", "V", ["pay"])

    said = tool("query", "--scope", "alias,sealed,people", sql=f"SELECT * FROM {source}")
    assert reason in said["error"]["message"]
    assert f"SELECT * FROM {source}" not in server.list_statements()


def test_a_plan_is_asked_for_in_batches_of_its_own(dbagent, server):
    server.on("FROM people", Rows(["city"], [["Oslo"]]), Rows(["plan"], [[PLAN]]))
    sql = "SELECT city FROM people"

    plan = json.loads(dbagent("plan", "--db", server.url, "--analyze", "--json", sql).stdout)
    assert plan["execution_ms"] == 130
    statements = server.list_statements()
    assert statements[statements.index(sql) - 1:][:3] == [
        "SET STATISTICS XML ON", sql, "SET STATISTICS XML OFF"]


def test_health_words_its_findings(dbagent, server):
    server.on("AS _sees_state", Rows(["version", "_default_schema", "_sees_state"],
                                     [["SQL Server 16.0", "dbo", 1]]))
    server.on("dm_db_missing_index_details", Rows(
        ["schema_name", "table_name", "columns", "included", "_new_index", "grade_suggested_index"],
        [["dbo", "old orders", "[state]", "[total]", "by_state", 2]]))

    said = dbagent("health", "--db", server.url, status=None).stdout
    assert 'CREATE INDEX by_state ON dbo."old orders" ([state]) INCLUDE ([total]);' in said


def test_an_import_binds_its_values(dbagent, server, tmp_path):
    (tmp_path / "a.csv").write_text("n,price,note\n9007199254740993,0.10,é😀'\n2,,\n")
    server.on("INSERT INTO", 1)

    dbagent("import", "a.csv", "--db", server.url, "--table", "prices", "--allow-writes")
    assert [request.parameters for request in server.requests if "INSERT" in request.sql] == [
        [9007199254740993, Decimal("0.10"), "é😀'"], [2, None, None]]
    assert "COMMIT" in server.list_statements()


@pytest.mark.parametrize("bad", [1, 2, 3])
def test_one_refused_row_undoes_an_import(dbagent, server, tmp_path, bad):
    (tmp_path / "a.csv").write_text("n\n1\n2\n3\n")
    server.on("INSERT INTO", 1)
    server.on("INSERT INTO", Failure(2627, "Duplicate key"), given=[bad])

    said = dbagent("import", "a.csv", "--db", server.url, "--table", "n", "--allow-writes",
                   status=1)
    assert "Duplicate key" in said.stderr
    assert "COMMIT" not in server.list_statements()


def test_a_backup_waits_for_its_last_message(tool, server):
    server.on("backupmediafamily", Rows([""], [["/backups/shop.bak"]]))
    assert "/backups/shop.bak" in tool("backup", "--allow-system", "--yes")["text"]

    server.on("BACKUP DATABASE", 0, Failure(3202, "Write failed"))
    assert "3202" in tool("backup", "--allow-system", "--yes")["error"]["message"]


CALL = {"procedure": "[greet all]",
        "arguments": [{"name": "@n", "value": "-2 -- "}, {"name": "to", "value": "'it''s'"}]}
APPROVED = ("--allow-writes", "--yes")


def test_an_approved_procedure_is_committed_and_its_rows_are_masked(tool, server):
    server.on("EXEC", 3, Rows(["city"], [["Oslo"]]))
    assert "greet all" in tool("list_routines")["text"]

    said = tool("call_procedure", *APPROVED, **CALL)
    assert said["data"]["rows"] == [{"city": "Oslo"}] and "Oslo" not in said["text"]
    statements = server.list_statements()
    sql = """EXEC dbo."greet all" @n = -2, @to = N'it''s'"""
    assert statements[statements.index(sql) + 1] == "COMMIT"
    assert "Oslo" in tool("call_procedure", *APPROVED, "--no-mask-pii", **CALL)["text"]


def test_a_procedure_that_fails_late_is_rolled_back(tool, server):
    server.on("EXEC", Rows(["n"], [[1], [2]]), 1, Failure(50000, "No account for Kari"))

    said = tool("call_procedure", *APPROVED, "--data-limit", "1", **CALL)
    assert "50000" in said["text"] and "Kari" not in said["text"]
    assert "COMMIT" not in server.list_statements()


@pytest.mark.parametrize("flags, change", [
    (["--yes"], {}),
    (["--allow-writes"], {}),
    ([*APPROVED, "--scope", "people"], {}),
    (APPROVED, {"procedure": "xp_cmdshell"}),
    (APPROVED, {"procedure": "double"}),
    (APPROVED, {"arguments": [{"name": "n", "value": "1 DELETE people"}]}),
    (APPROVED, {"arguments": [{"name": "n", "value": "'open"}]}),
    (APPROVED, {"arguments": [{"name": "n=1 DELETE people --", "value": "1"}]}),
])
def test_no_other_procedure_call_is_sent(tool, server, flags, change):
    assert tool("call_procedure", *flags, **CALL | change)["error"]["code"] in ("refused", "usage")
    assert not any(sql.startswith("EXEC") for sql in server.list_statements())
