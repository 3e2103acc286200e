"""What the Oracle engine sends, and makes of scripted answers.

Oracle's driver cannot be had, so FreeTDS stands under its name and carries the statements to the
stand-in for SQL Server. This shows nothing of how Oracle or its driver behave.
"""

import json
import subprocess
from pathlib import Path

import pytest

from support import servers, tds
from support.engines.odbc import find_library
from support.tds import Failure, Rows

QUERIES = Path(__file__).parents[2] / "data/engines/oracle"
READ_ONLY = "SET TRANSACTION READ ONLY"

# Every other function is FreeTDS's, which knows nothing of Oracle's descriptors.
DRIVER = """
#include <dlfcn.h>
#include <sqlext.h>
#include <stdlib.h>

SQLRETURN SQLDriverConnectW (SQLHDBC connection, SQLHWND window, SQLWCHAR *in, SQLSMALLINT length,
                             SQLWCHAR *out, SQLSMALLINT room, SQLSMALLINT *used, SQLUSMALLINT how)
{
  void *freetds = dlopen ("libtdsodbc.so.0", RTLD_LAZY);
  __typeof__ (&SQLDriverConnect) connect = dlsym (freetds, "SQLDriverConnect");

  return connect (connection, window, (SQLCHAR *) getenv ("STAND_IN"), SQL_NTS, 0, 0, used, how);
}
"""


def answer(server, name, *rows, given=()):
    server.on_query(QUERIES / f"{name}.sql", rows, given)


def add(server, owner, name, kind, columns=(), target=(None, None, None), is_system="N"):
    answer(server, "object", (owner, name, kind, is_system, *target), given=[owner, name])
    answer(server, "relation", *((column, "VARCHAR2", "NO", "NO", None) for column in columns),
           given=[owner, name])


def add_view(server, owner, name, columns, text, length=None):
    add(server, owner, name, "VIEW", columns)
    answer(server, "view", (length or len(text), text), given=[owner, name])


@pytest.fixture(scope="module")
def drivers(tmp_path_factory):
    """The folder of an odbcinst.ini that has the stand-in driver."""
    found = servers.start_or_skip(lambda: {"path": find_library("libtdsodbc.so", "tdsodbc")})
    if not found:
        pytest.skip("FreeTDS (tdsodbc) is not installed")

    folder = tmp_path_factory.mktemp("drivers")
    (folder / "libtdsodbc.so.0").symlink_to(found["path"])
    subprocess.run(["cc", "-shared", "-fPIC", "-o", folder / "libsqora.so", "-xc", "-", "-xnone",
                    "-Wl,--no-as-needed", found["path"], f"-Wl,-rpath,{folder}"],
                   input=DRIVER, text=True, check=True)
    (folder / "odbcinst.ini").write_text(f"[Oracle]\nDriver = {folder}/libsqora.so\n")
    return folder


@pytest.fixture
def server(environment, drivers):
    fake = tds.FakeServer()
    environment.update(ODBCSYSINI=str(drivers),
                       STAND_IN=f"Server=127.0.0.1;Port={fake.port};UID=shop;PWD=secret")
    fake.url = f"oracle://shop:secret@127.0.0.1:{fake.port}/FREEPDB1"

    fake.on("'CURRENT_SCHEMA') FROM sys.dual", Rows([""], [["SHOP"]]))
    answer(fake, "server", ("Oracle 23", "SHOP"))
    answer(fake, "schemas", ("SHOP",))
    add(fake, "SHOP", "PEOPLE", "TABLE", ["CITY", "EMAIL"])
    add(fake, "HR", "PEOPLE", "TABLE", ["CITY", "PAY"])
    yield fake
    fake.close()


@pytest.fixture
def query(dbagent, server):
    def run(sql, *flags):
        return json.loads(dbagent("tool", "query", "--db", server.url, "--args",
                                  json.dumps({"sql": sql}), *flags, status=None).stdout)

    return run


def test_a_read_is_read_only_masked_and_sent_without_its_semicolon(query, server):
    add(server, "PUBLIC", "CONTACTS", "SYNONYM", target=("SHOP", "LINES", None))
    add_view(server, "SHOP", "LINES", ["CITY", "LINE"], "SELECT city, email FROM people")
    server.on("FROM contacts", Rows(["CITY", "LINE"], [["Oslo", "somebody"]]))

    text = query("SELECT * FROM contacts;")["text"]
    assert "Oslo" in text and "somebody" not in text
    statements = server.list_statements()
    before = statements[:statements.index("SELECT * FROM contacts")]
    assert [sql for sql in before if sql in (READ_ONLY, "ROLLBACK")][-1] == READ_ONLY


@pytest.mark.parametrize("source, reason", [
    ("nickname", "“PEOPLE” is not among the tables in scope"),
    ("remote", "leads out of this database"),
    ("hr.staff", "reads something that is out of scope"),
    ("cut", "cannot be checked"),
    ("sys.user$", "may hold values or secrets"),
])
def test_the_scope_holds(query, server, source, reason):
    add(server, "SHOP", "NICKNAME", "SYNONYM", target=("HR", "PEOPLE", None))
    add(server, "SHOP", "REMOTE", "SYNONYM", target=("SHOP", "PEOPLE", "ELSEWHERE"))
    add_view(server, "HR", "STAFF", ["CITY"], "SELECT city FROM people")
    add_view(server, "SHOP", "CUT", ["CITY"], "SELECT city FROM people", length=70000)
    add(server, "SYS", "USER$", "TABLE", ["PASSWORD"], is_system="Y")

    assert reason in query(f"SELECT * FROM {source}", "--scope", "shop.*,hr.staff")["text"]
    assert f"SELECT * FROM {source}" not in server.list_statements()


def test_an_error_has_its_code_and_hint(query, server):
    server.on("/ 0", Failure(1476, "divisor is equal to zero"))
    text = query("SELECT 1 / 0 FROM dual")["text"]
    assert "ORA-01476" in text and "NULLIF" in text


def test_a_plan_is_rolled_back_and_leaves_the_session_read_only(dbagent, server):
    answer(server, "plan", (0, None, "SELECT STATEMENT", *[None] * 14),
           (1, 0, "TABLE ACCESS", "FULL", "SHOP", "PEOPLE", *[None] * 4, 3, 2, *[None] * 5))

    plan = json.loads(dbagent("plan", "--db", server.url, "--json", "SELECT * FROM people").stdout)
    assert plan["nodes"][1]["relation"] == "PEOPLE"
    statements = server.list_statements()
    start = statements.index("EXPLAIN PLAN SET STATEMENT_ID = 'dbagent' FOR SELECT * FROM people")
    assert statements[start + 2:start + 4] == ["ROLLBACK", READ_ONLY]


def test_health_words_its_findings(dbagent, server):
    server.on('"_sees_state"', Rows(["version", "_default_schema", "_sees_state"],
                                    [["Oracle 23", "SHOP", 1]]))
    server.on('"_blocker_serial"', Rows(["session", "blocker", "_blocker_serial", "grade_blocked"],
                                        [[7, 12, 3456, 2]]))

    said = dbagent("health", "--db", server.url, status=None).stdout
    assert "ALTER SYSTEM KILL SESSION '12,3456';" in said


def test_a_backup_is_left_to_the_administrator(dbagent, server):
    said = dbagent("tool", "backup", "--db", server.url, "--allow-system", "--yes", status=None)
    assert "expdp" in said.stdout
