"""The tool names that other programs know, through dbagent tool."""

import json

import pytest

from support.model_server import say
from support.postgres import scratch_database

ALIASES = {"get_database_metadata", "validate_database_query", "execute_database_query",
           "fetch_database_row", "search_database_schema", "get_table_info", "query_database",
           "search_collections", "search_indices", "search_measurements", "execute_mql",
           "execute_flux_query", "execute_dsl"}


@pytest.fixture
def tool(dbagent, shop):
    def run(name, status=0, **arguments):
        done = dbagent("tool", name, "--db", shop, "--args", json.dumps(arguments), status=status)
        return json.loads(done.stdout)["data" if status == 0 else "text"]

    return run


def test_metadata(tool):
    data = tool("get_database_metadata", driver="sqlite", tables=["orders"])
    [orders] = data["tables"]

    assert list(data) == ["driver", "tables", "raw"]
    assert (orders["schema"], orders["name"], orders["row_count"]) == ("main", "orders", 4)
    assert [column["name"] for column in orders["columns"] if column["primary_key"]] == ["id"]
    assert orders["foreign_keys"][0]["target_table"] == "customers"
    assert "orders" in tool("get_database_metadata", 1, tables=["order"])
    assert "No PostgreSQL database is open" in tool("get_database_metadata", 2, driver="pg")


def test_values_are_bound_and_never_pasted(tool):
    text = "x'; DROP TABLE orders; --"
    by_name = tool("execute_database_query", query="SELECT :a AS a, :b AS b, :a AS c, ':a' AS d",
                   params={"a": text, "b": None})
    in_order = tool("fetch_database_row", query="SELECT name FROM customers WHERE id = ? + ?",
                    params=[1, 1])

    assert by_name["rows"] == [{"a": text, "b": None, "c": text, "d": ":a"}]
    assert (in_order["found"], in_order["row"]) == (True, {"name": "Birch Ltd"})
    assert "no value for :b" in tool("fetch_database_row", 2, query="SELECT :b", params={"a": 1})
    assert "no placeholder" in tool("fetch_database_row", 2, query="SELECT 1", params={"a": 1})
    assert tool("execute_database_query", 3, query="DELETE FROM orders WHERE id = ?", params=[1])


def test_pythons_placeholders(tool):
    def row(query, params, status=0):
        data = tool("fetch_database_row", status, query=query, params=params)
        return data["row"] if status == 0 else data

    assert row("SELECT %s AS a, '%s' AS b, 7 % 4 AS c, %s AS d", [1, "x"]) == {
        "a": 1, "b": "%s", "c": 3, "d": "x"}
    assert row("SELECT %(b)s - %(a)s AS n", {"a": 1, "b": 5}) == {"n": 4}
    assert row("SELECT name FROM customers WHERE id=%s", {"any": 2}) == {"name": "Birch Ltd"}
    assert row("SELECT :n %s AS r FROM (SELECT 4 AS s)", {"n": 7}) == {"r": 3}
    assert "array" in row("SELECT %s, %s", {"a": 1, "b": 2}, status=2)


def test_a_database_may_be_named_beside_its_dsn(dbagent):
    with scratch_database("") as url:
        server, name = url.rsplit("/", 1)
        for dsn in server, f"{server}/?sslmode=disable":
            arguments = {"credentials": {"dsn": dsn, "database": name}, "params": [1],
                         "query": "SELECT current_database() AS name WHERE 1=%s"}
            done = dbagent("tool", "fetch_database_row", "--args", json.dumps(arguments))
            assert json.loads(done.stdout)["data"]["row"] == {"name": name}


def test_credentials_need_no_database_and_numbers_keep_their_digits(dbagent):
    number = "12345678901234567890.123456789"
    with scratch_database("") as url:
        arguments = ('{"credentials": {"dsn": "%s"}, "query": "SELECT $1::numeric AS n", '
                     '"params": [%s]}' % (url, number))
        assert f'"row":{{"n":{number}}}' in dbagent("tool", "fetch_database_row", "--args",
                                                    arguments).stdout


def test_the_plain_aliases(tool):
    assert tool("get_table_info", table="orders") == tool("describe_table", table="orders")
    assert tool("search_database_schema", query="customer")["tables"][0]["name"] == "customers"
    for name in "sql", "query":
        assert tool("query_database", **{name: "SELECT 1 AS a"})["rows"] == [{"a": 1}]


def test_our_own_model_is_offered_none(dbagent, shop, model):
    model.script(say("Hello."))
    dbagent("ask", "Hello?", "--db", shop, *model.flags)

    assert ALIASES <= {row["name"] for row in json.loads(dbagent("tool", "--json").stdout)}
    assert not ALIASES & {tool["function"]["name"] for tool in model.requests[0]["tools"]}
