"""dbagent mcp serve, to the official SDK's clients and line by line."""

import json
import os
import sqlite3
import subprocess
import urllib.parse
from pathlib import Path

import pytest

from support.postgres import scratch_database
from support.tools import find_python

CALLER = Path(__file__).parent.parent / "support/mcp_sdk_caller.py"
EMAILS = "SELECT id, email FROM customers WHERE id <= :last ORDER BY id"
META = {"io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {}}


def request(id, method, **params):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": {"_meta": META, **params}}


@pytest.fixture
def talk(dbagent, shop):
    """Sends messages, closes the input, and gives the replies."""
    def run(messages, *words):
        lines = [one if isinstance(one, str) else json.dumps(one) for one in messages]
        done = dbagent("mcp", "serve", "--db", shop, *words, input="\n".join(lines))
        return [json.loads(line) for line in done.stdout.splitlines()]

    return run


@pytest.fixture
def use(talk):
    """Gives the results of calls, in their order."""
    def run(calls, *words):
        replies = talk([request(index, "tools/call", name=name, arguments=arguments)
                        for index, (name, arguments) in enumerate(calls)], *words)
        return [reply["result"] for reply in sorted(replies, key=lambda reply: reply["id"])]

    return run


def get_text(result):
    return result["content"][0]["text"]


@pytest.mark.parametrize("line, version", [("python-mcp1", "2025-11-25"), ("python", "2026-07-28")])
def test_the_official_client(binary, environment, shop, line, version):
    calls = [["execute_database_query", {"query": EMAILS, "params": {"last": 2}}],
             ["query", {"sql": "SELECT * FROM orders"}],
             ["query", {"sql": "DELETE FROM customers"}],
             ["get_database_metadata", {}], ["validate_database_query", {"query": "SELECT nope"}]]
    done = subprocess.run([find_python(line), "-I", CALLER, json.dumps(calls), binary,
                           "mcp", "serve", "--db", shop, "--scope", "customers"],
                          env=environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0 and "Sanitizer" not in done.stderr, done.stderr
    got = json.loads(done.stdout)
    rows, _, _, metadata, validity = (result["structuredContent"] for result in got["results"])

    assert got["version"] == version
    assert {"query", "search_tables", "fetch_database_row"} <= set(got["tools"])
    assert not {"execute", "chart", "bash", "read_file", "query_database"} & set(got["tools"])
    assert [result["isError"] for result in got["results"]] == [False, True, True, False, False]
    assert [row["id"] for row in rows["rows"]] == [1, 2] and "example.com" not in done.stdout
    assert [table["name"] for table in metadata["tables"]] == ["customers"]
    assert (validity["valid"], validity["dialect"]) == (False, "sqlite")

    log = Path(environment["HOME"], ".local/state/dbagent/audit.jsonl").read_text()
    assert "SELECT id, email" in log and "DELETE FROM customers" in log


def test_no_tool_gives_a_masked_value(talk, use, shop):
    with sqlite3.connect(shop) as database:
        database.execute("ALTER TABLE customers ADD backup_email DEFAULT 'spare@example.com'")
    sql = "SELECT * FROM customers"
    tools = talk([request(1, "tools/list")])[0]["result"]["tools"]
    given = {"sql": sql, "query": sql, "table": "customers", "original": sql,
             "rewrite": sql + " WHERE id > 1"}
    names = [tool["name"] for tool in tools] + ["get_table_info", "query_database"]
    results = use([(name, given) for name in names] + [("query", {"sql": sql, "unmask": True})],
                  "--yes")

    assert "Alder" in json.dumps(results) and "example.com" not in json.dumps(results)
    assert results[-1]["isError"]


def test_rows_that_are_cut_say_so(use):
    [result] = use([("query", {"sql": "SELECT id FROM orders"})], "--max-rows", 3)
    assert (result["structuredContent"]["row_count"],
            result["structuredContent"]["truncated"]) == (3, True)


def test_writes_need_both_flags(use):
    write = [("execute", {"sql": "DELETE FROM orders WHERE id = 4"})]
    flags = [["--yes"], ["--allow-writes"], ["--allow-writes", "--yes"]]
    assert [use(write, *words)[0]["isError"] for words in flags] == [True, True, False]


def test_mistakes_get_errors_and_the_server_goes_on(talk):
    future = {**META, "io.modelcontextprotocol/protocolVersion": "2099-01-01"}
    replies = talk(["{nope", "", "[]", {"id": None, "method": "ping"}, "0" * 4_000_001,
                    {"id": 1, "method": "tools/list"}, request(2, "tools/list", _meta=future),
                    request(3, "prompts/list"), {"method": "notifications/anything"},
                    request("four", "server/discover"), request(5, "tools/call", name="bash")])

    assert [(reply["id"], reply.get("error", {}).get("code")) for reply in replies] == [
        (None, -32700), (None, -32600), (None, -32600), (None, -32600), (1, -32602), (2, -32022),
        (3, -32601), ("four", None), (5, -32602)]
    assert replies[5]["error"]["data"] == {"supported": ["2026-07-28"], "requested": "2099-01-01"}
    assert "shop (SQLite)" in replies[7]["result"]["instructions"]


def test_a_slow_call_holds_up_no_other_and_can_be_cancelled(binary, environment, shop):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"
    with subprocess.Popen([binary, "mcp", "serve", "--db", shop, "--timeout-ms", "600000"],
                          env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as server:
        for message in (request("slow", "tools/call", name="query", arguments={"sql": endless}),
                        request(2, "tools/list")):
            print(json.dumps(message), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["id"] == 2

        notice = {"method": "notifications/cancelled", "params": {"requestId": "slow"}}
        assert server.communicate(json.dumps(notice), timeout=60)[0] == ""
    assert server.returncode == 0


def test_credentials_are_behind_two_flags(use, talk, shop, closed_port):
    with scratch_database("CREATE TABLE t AS SELECT 7 AS a") as url:
        parts = urllib.parse.urlsplit(url)
        fields = {"host": parts.hostname, "port": parts.port, "database": parts.path[1:],
                  "user": parts.username, "password": parts.password}
        sockets = urllib.parse.quote(os.environ["DBA_TEST_SOCKETS"], safe="")
        own = [{"dsn": url}, fields, {**fields, "host": "localhost"}]
        owners = [{**fields, "password": None}, {"dsn": str(shop)}, {"dsn": f"{url}?sslkey=/k"},
                  {"dsn": f"{url}?host={sockets}"}, {"dsn": url.replace("127.0.0.1", sockets)},
                  {**fields, "user": None},
                  {"dsn": f"bigquery://me:pw@localhost?endpoint=http://127.0.0.1:{closed_port}"}]
        calls = [("fetch_database_row", {"driver": "pg", "credentials": one, "query": "TABLE t"})
                 for one in own + owners]

        assert all("--allow-credentials" in get_text(result) for result in use(calls))
        assert all("--allow-private-hosts" in get_text(result)
                   for result in use(calls[:3], "--allow-credentials"))
        results = use(calls, "--allow-credentials", "--allow-private-hosts")

    assert [result["structuredContent"]["row"] for result in results[:3]] == [{"a": 7}] * 3
    assert all(get_text(result).startswith("A caller's credentials m") for result in results[3:])
    assert "takes a password" in get_text(results[-1])
    assert "credentials" not in json.dumps(talk([request(1, "tools/list")]))


def test_a_system_tool_is_not_there_whatever_the_settings(talk, environment):
    environment["DBAGENT_ALLOW_SYSTEM"] = "true"
    names = ["db_stats", "system_info", "export_data", "import_csv", "backup"]
    replies = talk([request(name, "tools/call", name=name) for name in names], "--yes")

    assert [reply["error"]["message"] for reply in replies] == ["There is no such tool"] * 5
