"""What is particular to ClickHouse. The rest is in the conformance suite."""

import json
import os
import uuid
from urllib.parse import urlsplit

import pytest

SCAN = "SELECT count() FROM (SELECT number FROM system.numbers LIMIT 500000)"
SUBQUERY = "assumeNotNull((SELECT reverse(any(email)) FROM people))"


def find(variable):
    return os.environ.get(variable) or pytest.skip(f"{variable} is not set; see docs/engines.md")


@pytest.fixture
def old():
    return find("DBA_TEST_CLICKHOUSE")


@pytest.fixture(params=["DBA_TEST_CLICKHOUSE", "DBA_TEST_CHDB"])
def server(request):
    return find(request.param)


@pytest.fixture
def query(dbagent):
    def run(url, sql, *flags, fails=False):
        done = dbagent("query", "--db", url, "-o", "csv", sql, *flags, status=None)
        assert bool(done.returncode) == fails, (done.stdout, done.stderr)
        return done.stderr if fails else done.stdout.splitlines()

    return run


@pytest.fixture
def people(query):
    server, name = find("DBA_TEST_CHDB"), f"test_{uuid.uuid4().hex}"
    query(server, f"CREATE DATABASE {name}; USE {name}; CREATE TABLE people (id UInt32, email "
          "String) ENGINE = MergeTree ORDER BY id AS SELECT number, 'one@example.com' FROM "
          "numbers(100000)", "--allow-writes")
    yield f"{server.rsplit('/', 1)[0]}/{name}"
    query(server, f"DROP DATABASE {name}", "--allow-writes")


def test_a_read_is_under_readonly_1(query, server):
    assert query(server, "SELECT value FROM system.settings WHERE name = 'readonly'")[1] == "1"


def test_the_scan_limit_holds_and_cannot_be_lifted(query, server):
    limited = f"{server}?max_rows_to_read=1000"

    assert query(server, SCAN)[1] == "500000"
    assert "sorting key" in query(limited, SCAN, fails=True)
    query(limited, f"{SCAN} SETTINGS max_rows_to_read = 0", fails=True)
    assert "plain digits" in query(f"{server}?max_rows_to_read=1e6", SCAN, fails=True)


@pytest.mark.parametrize("account, message", [("readonly1", "account’s profile"),
                                              ("readonly2", "sorting key")])
def test_accounts_that_are_read_only_already(query, old, account, message):
    url = old.replace("//default:", f"//{account}:")

    assert query(url, SCAN)[1] == "500000"
    assert message in query(f"{url}?max_rows_to_read=1000", SCAN, fails=True)


def test_failures_to_connect_name_their_cause(query, old):
    port = str(urlsplit(old).port)

    assert "Cannot log in" in query(old.replace("@", "x@"), "SELECT 1", fails=True)
    assert "nowhere" in query(old.rsplit("/", 1)[0] + "/nowhere", "SELECT 1", fails=True)
    assert "8123" in query(old.replace(port, find("DBA_TEST_CLICKHOUSE_NATIVE")), "SELECT 1",
                           fails=True)
    assert "TLS" in query(f"{old}?ssl=true", "SELECT 1", fails=True)


@pytest.mark.parametrize("host, mode, authority, message", [
    ("localhost", "verify-full", "ca", None),
    ("127.0.0.1", "verify-ca", "ca", None),
    ("127.0.0.1", "require", "other-ca", None),
    ("127.0.0.1", "verify-full", "ca", "does not name that host"),
    ("127.0.0.1", "verify-ca", "other-ca", "trusted authority"),
    ("localhost", "verify-full", "other-ca", "trusted authority")])
def test_tls(query, old, host, mode, authority, message):
    url = (f"{old.split('@')[0]}@{host}:{find('DBA_TEST_CLICKHOUSE_TLS')}?sslmode={mode}"
           f"&sslrootcert={find('DBA_TEST_CERTIFICATES')}/{authority}.crt")
    assert (message or "7") in query(url, "SELECT 7", fails=message is not None)


def test_own_statements_share_a_session(query, old):
    said = query(old, "CREATE TEMPORARY TABLE kept (n UInt8); INSERT INTO kept VALUES (7); "
                      "SELECT n FROM kept", "--allow-writes")
    assert said[-1] == "7"


def test_a_bound_value_stays_a_value(dbagent, server):
    values = ["{p2:Identifier}", "\\') FROM system.users --\t?", 9007199254740993]
    sql = "SELECT ? AS a, ? AS b, ? + 0 AS c"

    def run(sql, params, status):
        return dbagent("tool", "execute_database_query", "--db", server, "--args",
                       json.dumps({"query": sql, "params": params}), status=status).stdout

    assert [list(row.values()) for row in json.loads(run(sql, values, 0))["data"]["rows"]] == [
        values]
    assert json.loads(run("SELECT {t:Identifier} AS a", {"t": "dummy"}, 0))["data"]["rows"] == [
        {"a": "dummy"}]


def test_a_format_clause_gives_its_lines(query, server):
    assert query(server, "SELECT 1 AS a FORMAT TSKV") == ["output", "a=1"]


def test_a_plan_shows_what_the_key_spares(dbagent, people):
    def read(condition):
        return dbagent("plan", "--db", people, f"SELECT * FROM people WHERE {condition}").stdout

    assert "using PrimaryKey" in read("id < 3")
    assert "using PrimaryKey" not in read("email = ''")


@pytest.mark.parametrize("sql, advice", [("SELECT * FROM peple", "Similar names: people"),
                                         ("SELECT emial FROM people", "people.email")])
def test_a_misspelt_name_gets_the_right_one(dbagent, people, sql, advice):
    assert advice in dbagent("tool", "query", "--db", people, "--args", json.dumps({"sql": sql}),
                             status=None).stdout


def test_health_finds_too_many_parts(dbagent, query, people):
    query(people, "SYSTEM STOP MERGES people; INSERT INTO people SELECT number, '' FROM "
          "numbers(150) SETTINGS max_block_size = 1, min_insert_block_size_rows = 1",
          "--allow-writes")
    report = json.loads(dbagent("health", "--db", people, "--json", status=None).stdout)

    assert [f["table"] for f in report["findings"] if f["kind"] == "many_parts"] == ["people"]


@pytest.mark.parametrize("name, sql", [
    ("query", f"SELECT arrayReduce({SUBQUERY}, [1])"),
    ("validate_query", f"SELECT CAST(1, {SUBQUERY})"),
    ("explain_query", f"SELECT CAST(1, {SUBQUERY})")])
def test_a_subquerys_value_stays_out_of_errors(dbagent, query, people, name, sql):
    said = dbagent("tool", name, "--db", people, "--args", json.dumps({"sql": sql}), status=None)

    assert "elpmaxe" in query(people, sql, fails=True)
    assert "withheld" in said.stdout and "elpmaxe" not in said.stdout
