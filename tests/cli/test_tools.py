"""Each tool, as a model's call would run it."""

import json
import sqlite3

import pytest


@pytest.fixture
def tool(dbagent, shop):
    def run(name, *flags, status=0, **arguments):
        return json.loads(dbagent("tool", name, "--db", shop, "--args", json.dumps(arguments),
                                  *flags, status=status).stdout)

    return run


def change(path, script):
    with sqlite3.connect(path) as database:
        database.executescript(script)
    database.close()


def names(result):
    return [table["name"] for table in result["data"]["tables"]]


@pytest.mark.parametrize("name", ["list_tables", "refresh_schema"])
def test_listing_gives_tables_and_views(tool, name):
    result = tool(name)
    assert result["ok"] and result["error"] is None
    assert names(result) == ["big_orders", "customers", "orders"]
    assert "big_orders: view" in result["text"]


@pytest.mark.parametrize("words, first", [
    ("orders", "orders"),
    ("Which customer is in which country?", "customers"),
    ("category", "ProductCategories"),
    ("invoice line", "invoice_lines"),
])
def test_search_puts_the_best_table_first(tool, shop, words, first):
    change(shop, "CREATE TABLE ProductCategories (id, label);"
                 "CREATE TABLE invoices (id, total); CREATE TABLE invoice_lines (id, invoice_id)")
    assert names(tool("search_tables", query=words))[0] == first


def test_search_without_a_match_says_what_to_try(tool):
    result = tool("search_tables", query="penguin")
    assert names(result) == [] and "list_tables" in result["text"]


def test_description_has_columns_indexes_and_keys(tool):
    result = tool("describe_table", table="ORDERS")
    assert [column["name"] for column in result["data"]["columns"]] == [
        "id", "customer_id", "placed", "total"]
    assert "Index orders_placed (placed)" in result["text"]
    assert "orders(customer_id) -> customers(id)" in result["text"]


def test_unknown_table_names_the_nearest(tool):
    result = tool("describe_table", table="custmers", status=None)
    assert not result["ok"] and "customers" in result["text"]


def test_relations_and_graph(tool):
    relation, = tool("list_relations", table="customers")["data"]["relations"]
    assert (relation["table"], relation["columns"], relation["target_table"]) == (
        "orders", ["customer_id"], "customers")
    assert tool("get_schema_graph")["data"]["isolated_tables"] == ["big_orders"]


def test_routines_are_listed_without_their_bodies(tool, shop):
    change(shop, "CREATE TRIGGER stamp AFTER INSERT ON orders BEGIN SELECT 'hush'; END")
    result = tool("list_routines")
    assert [routine["name"] for routine in result["data"]["routines"]] == ["stamp"]
    assert "hush" not in json.dumps(result)
    assert tool("list_routines", kind="function")["data"]["routines"] == []


def test_sample_quotes_the_name(tool, shop):
    change(shop, 'CREATE TABLE "a ""b""; c" (n); INSERT INTO "a ""b""; c" VALUES (1), (2), (3)')
    assert tool("sample_rows", table='a "b"; c', limit=2)["data"]["rows"] == [{"n": 1}, {"n": 2}]


@pytest.mark.parametrize("name, arguments", [
    ("list_tables", {}),
    ("search_tables", {"query": "customers country"}),
    ("describe_table", {"table": "orders"}),
    ("list_relations", {}),
    ("get_schema_graph", {}),
    ("data_dictionary", {}),
    ("database_insights", {"query": "How do orders relate to the rest?"}),
])
def test_what_is_out_of_scope_is_absent(tool, name, arguments):
    assert "customers" not in json.dumps(tool(name, "--scope", "orders", **arguments))


def test_model_reads_masked_text_and_the_person_real_rows(tool):
    result = tool("sample_rows", table="customers")
    assert "alder@example.com" not in result["text"] and "| DE |" in result["text"]
    assert result["data"]["rows"][0]["email"] == "alder@example.com"


def test_model_can_tell_values_apart(tool):
    text = tool("query", sql="SELECT NULL a, 'NULL' b, '' c, 'x|y' d, ' z' e")["text"]
    assert text.splitlines()[1:] == [r'| NULL | "NULL" | "" | x\|y | " z" |', "(1 row)"]


COUNT = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 500) "


def test_model_reads_fewer_rows_than_the_person(tool):
    result = tool("query", "--max-rows", 3, sql=COUNT + "SELECT i FROM n")
    assert result["data"]["row_count"] == 500
    assert "first 3 of 500 rows" in result["text"] and "| 4 |" not in result["text"]


def test_fetching_stops_at_the_data_limit(tool):
    result = tool("query", "--data-limit", 10, sql=COUNT + "SELECT i FROM n")
    assert (result["data"]["row_count"], result["data"]["truncated"]) == (10, True)
    assert "more than 10 rows" in result["text"]


def test_long_values_keep_to_the_byte_budget(tool):
    result = tool("query", sql=COUNT + "SELECT i, printf('%.5000c', 'é') t, hex(i) FROM n")
    assert len(result["text"].encode()) < 25_000 and "only the first" in result["text"]
    assert len(result["data"]["rows"][0]["t"]) == 5000


@pytest.mark.parametrize("name, arguments, message", [
    ("query", '{"sql": ', "not a JSON object"),
    ("query", '["SELECT 1"]', "not a JSON object"),
    ("query", "{}", '"sql" is missing'),
    ("query", '{"sql": 1}', '"sql" must be a string'),
    ("query", '{"sql": "SELECT 1", "database": "other"}', 'no database named "other"'),
    ("sample_rows", '{"table": "orders", "limit": -1}', '"limit" must be a whole number'),
    ("list_routines", '{"kind": "macro"}', "one of function, procedure, trigger"),
    ("drop_everything", "{}", "The tools are query,"),
])
def test_malformed_call_says_what_is_wrong(dbagent, shop, name, arguments, message):
    result = json.loads(dbagent("tool", name, "--db", shop, "--args", arguments, status=2).stdout)
    assert not result["ok"] and message in result["text"]


def test_what_is_plainly_meant_is_understood(tool):
    result = tool("sample_rows", table="orders", limit="2", unmask=None, colour="red")
    assert result["data"]["row_count"] == 2 and "ignored: colour" in result["text"]


def test_chart_is_drawn_from_named_columns(tool):
    sql = "SELECT placed, total FROM orders"
    assert "line chart" in tool("chart", sql=sql, kind="line", x="placed", y="total")["text"]
    assert "profit" in tool("chart", sql=sql, y=["profit"], status=None)["error"]["message"]


def test_write_needs_permission_and_approval(tool):
    sql = "DELETE FROM orders WHERE id = 4"
    tool("execute", sql=sql, status=3)
    tool("execute", "--allow-writes", sql=sql, status=3)
    assert tool("execute", "--allow-writes", "--yes", sql=sql)["data"] == {"rows_affected": 1}
    assert tool("query", sql="SELECT count(*) n FROM orders")["data"]["rows"] == [{"n": 3}]


UNDECLARED = """
CREATE TABLE author (aid INTEGER PRIMARY KEY, surname);
CREATE TABLE Journals (id, title);
CREATE TABLE x17 (aid, JournalId, id, title);
CREATE TABLE north (region_no PRIMARY KEY); CREATE TABLE south (region_no PRIMARY KEY);
CREATE TABLE depots (region_no);
"""


def test_joins_are_guessed_only_where_a_name_is_unmistakable(tool, shop):
    change(shop, UNDECLARED)
    _, _, guesses = tool("list_relations")["text"].partition("guessed from the names:\n")
    assert guesses.splitlines() == [
        "big_orders(customer_id) -> customers(id)", "x17(aid) -> author(aid)",
        "x17(JournalId) -> Journals(id)"]


def test_search_brings_the_table_that_links_two_matches(tool, shop):
    change(shop, UNDECLARED.replace("JournalId", "jid").replace("(id, title)", "(jid PRIMARY KEY)"))
    assert set(names(tool("search_tables", query="authors of journals"))) == {
        "author", "Journals", "x17"}


def test_search_takes_operators_for_text(tool):
    assert names(tool("search_tables", query='"customers" NOT (* NEAR:'))[0] == "customers"


def test_validation_gives_a_verdict_and_changes_nothing(tool, shop):
    before = shop.read_bytes()
    assert tool("validate_query", sql="DELETE FROM orders")["data"] == {
        "valid": True, "error": None, "dialect": "sqlite"}
    wrong = tool("validate_query", sql="SELECT totl FROM orders")["data"]
    assert not wrong["valid"] and "totl" in wrong["error"] and "orders.total" in wrong["advice"]
    assert not tool("validate_query", sql="DROP TABLE orders", status=3)["data"]["valid"]
    assert shop.read_bytes() == before


def test_a_fetched_row_keeps_its_digits(tool):
    result = tool("fetch_row", sql="SELECT email, 9007199254740993 n FROM customers ORDER BY id")
    assert result["data"].pop("execution_time_ms") >= 0 and "alder@" not in result["text"]
    assert result["data"] == {"driver": "sqlite", "found": True,
                              "row": {"email": "alder@example.com", "n": 9007199254740993}}
    absent = tool("fetch_row", sql="SELECT * FROM customers WHERE 0")["data"]
    assert (absent["found"], absent["row"]) == (False, None)


def test_dictionary_command(dbagent, shop):
    def headings(*arguments):
        text = dbagent("dictionary", "--db", shop, *arguments).stdout
        return [line[3:] for line in text.splitlines() if line.startswith("## ")]

    assert headings() == ["big_orders", "customers", "orders"]
    assert headings("ORDERS", "customers") == ["orders", "customers"]
    assert headings("--scope", "customers") == ["customers"]
    assert "customers" in dbagent("dictionary", "--db", shop, "custmers", status=1).stderr
