"""dbagent ask and dbagent tool: their flags, shapes and exit codes."""

import json
import sqlite3

import pytest

from support.model_server import call, say

NAMES = "SELECT id, name FROM customers ORDER BY id"


@pytest.fixture
def ask(dbagent, shop, model):
    return lambda *words, **options: dbagent("ask", "--db", shop, *model.flags, *words, **options)


@pytest.fixture
def tool(dbagent, shop):
    def run(name, arguments, *words, status=0):
        done = dbagent("tool", name, "--db", shop, "--args", json.dumps(arguments), *words,
                       status=status)
        result = json.loads(done.stdout)
        assert list(result) == ["ok", "text", "data", "error"]
        assert result["ok"] == (status == 0) == (result["error"] is None)
        return result

    return run


def test_json(ask, model):
    model.script(call("query", sql="SELECT nope"), call("query", sql=NAMES), say("Three."))
    result = json.loads(ask("Who buys?", "--json").stdout)

    assert result.pop("conversation") and result.pop("execution_time_ms") >= 0
    assert result.pop("data")[2] == {"id": 3, "name": "Cedar Ltd"}
    assert result == {
        "answer": "Three.", "query": NAMES, "row_count": 3, "warnings": [],
        "role": "business_user", "role_source": "inferred", "intent": "show_data",
        "data_summary": "3 rows of 2 columns: id, name", "without_model": False,
        "tool_calls": [{"name": "query", "arguments": {"sql": "SELECT nope"}, "ok": False},
                       {"name": "query", "arguments": {"sql": NAMES}, "ok": True}],
        "usage": {"input_tokens": 300, "output_tokens": 60, "cost": None},
        **dict.fromkeys(["execution_plan", "documentation", "examples", "performance_metrics",
                         "schema_context", "optimization_tips", "sample_data", "report"])}


def test_json_without_a_query(ask, model):
    model.script(say("Hello."))
    result = json.loads(ask("-", "--json", input="Hello?\n").stdout)

    assert [result[key] for key in ("query", "data", "row_count")] == [None] * 3
    assert model.requests[0]["messages"][-1]["content"] == "Hello?"


def test_the_answer_and_rows_are_apart_from_the_progress(ask, model):
    model.script(call("query", sql=NAMES), say("Three."))
    done = ask("Who buys?")

    assert done.stdout.startswith("Three.\n") and "Cedar Ltd" in done.stdout
    assert NAMES in done.stderr and NAMES not in done.stdout


def test_csv_is_only_the_rows(ask, model):
    model.script(call("query", sql=NAMES), say("Three."))
    done = ask("Who buys?", "--output", "csv")

    assert done.stdout.splitlines() == ["id,name", "1,Alder Ltd", "2,Birch Ltd", "3,Cedar Ltd"]
    assert "Three." in done.stderr


def test_the_two_caps(ask, model):
    model.script(call("query", sql=NAMES), say("Some."))
    result = json.loads(ask("Who?", "--json", "--max-rows", 1, "--data-limit", 2).stdout)
    read = model.requests[1]["messages"][-1]["content"]

    assert "Alder" in read and "Birch" not in read
    assert result["row_count"] == len(result["data"]) == 2
    assert "data limit" in result["warnings"][0]


@pytest.mark.parametrize("setting, hints", [("", 3), ("1", 1), ("4", 4)])
def test_max_repairs(ask, model, environment, setting, hints):
    environment["DBAGENT_MAX_REPAIRS"] = setting
    model.script(*[call("query", sql=f"SELECT totl + {n} FROM orders") for n in range(5)],
                 say("No."))
    ask("How much?")
    assert json.dumps(model.requests[-1]).count("Columns that do exist") == hints


def test_max_rounds(ask, model):
    model.script(*[call("list_tables")] * 5)
    assert "2 rounds" in ask("Who?", "--max-rounds", 2, status=1).stderr
    assert len(model.requests) == 2


@pytest.mark.parametrize("reply, message", [(say("Half an ans", breaks_off=True), "dbagent: "),
                                            (say("out of order", status=400), "out of order")])
def test_a_failed_reply_is_no_answer(ask, dbagent, model, reply, message):
    model.script(reply)
    done = ask("Who buys?", "--json", status=1)

    assert done.stdout == "" and message in done.stderr
    assert "Who buys?" in dbagent("conversations", "export", "last").stdout


@pytest.mark.parametrize("flags, message", [([], "models pull"),
                                            (["--provider", "openai"], "OPENAI_API_KEY"),
                                            (["--provider", "olama"], "Did you mean “ollama”?")])
def test_no_model(dbagent, environment, shop, flags, message):
    del environment["OLLAMA_BASE_URL"]
    assert message in dbagent("ask", "Who?", "--db", shop, *flags, status=2).stderr


def test_several_databases(ask, model, tmp_path):
    sqlite3.connect(tmp_path / "stock.db").executescript(
        "CREATE TABLE bins (n); INSERT INTO bins VALUES (7)")
    model.script(call("query", sql="SELECT n FROM bins", database="stock"), say("Seven."))
    assert ask("How many?", "--db", "stock.db", "-o", "jsonl").stdout == '{"n":7}\n'


def test_tools_are_listed_without_a_database(dbagent):
    tools = {row["name"]: row for row in json.loads(dbagent("tool", "--json").stdout)}
    assert tools["describe_table"]["arguments"].startswith("table")


@pytest.mark.parametrize("flags, hidden, shown", [
    ([], "alder@", "Alder Ltd"), (["--mask", "customers.country"], "DE", "Alder Ltd"),
    (["--no-mask-pii"], "masked", "alder@example.com")])
def test_masking_flags(tool, flags, hidden, shown):
    result = tool("query", {"sql": "SELECT * FROM customers"}, *flags)

    assert hidden not in result["text"] and shown in result["text"]
    assert result["data"]["rows"][0]["email"] == "alder@example.com"


def test_masks_add_up(tool, environment):
    environment["DBAGENT_MASK"] = "customers.name"
    text = tool("query", {"sql": "SELECT * FROM customers"}, "--mask", "customers.country")["text"]
    assert "Alder" not in text and "DE" not in text


def test_a_mistyped_mask_is_reported(dbagent, shop):
    masks = 'customers.contry,Customers.NAME,main."orders".total'
    assert dbagent("tool", "list_tables", "--db", shop, "--mask", masks).stderr == (
        "Warning: there is no column “customers.contry” to mask\n"
        "Did you mean “customers.country”?\n")


def test_scope_may_be_repeated(tool):
    text = tool("list_tables", {}, "--scope", "orders", "--scope", "big_orders")["text"]
    assert "big_orders" in text and "customers" not in text


@pytest.mark.parametrize("name, arguments, flags, status, code", [
    ("query", {"sql": "SELECT nope"}, [], 1, "query"),
    ("query", {}, [], 2, "usage"),
    ("qeury", {}, [], 2, "usage"),
    ("query", {"sql": "SELECT 1"}, ["--max-rows", "x"], 2, "usage"),
    ("query", {"sql": "SELECT 1"}, ["--db", "absent.db"], 1, "connect"),
    ("query", {"sql": NAMES}, ["--scope", "orders"], 3, "refused"),
    ("query", {"sql": "SELECT email FROM customers", "unmask": True}, [], 3, "refused"),
    ("execute", {"sql": "DELETE FROM orders"}, ["--yes"], 3, "refused"),
    ("execute", {"sql": "DELETE FROM orders"}, ["--allow-writes"], 3, "refused"),
])
def test_a_tool_that_fails(tool, shop, name, arguments, flags, status, code):
    result = tool(name, arguments, *flags, status=status)

    assert result["error"]["code"] == code and result["error"]["message"] and result["text"]
    assert sqlite3.connect(shop).execute("SELECT count(*) FROM orders").fetchone() == (4,)


def test_yes_approves(tool, shop):
    tool("execute", {"sql": "DELETE FROM orders WHERE id = 1"}, "--allow-writes", "--yes")
    assert sqlite3.connect(shop).execute("SELECT count(*) FROM orders").fetchone() == (3,)


def test_arguments_from_standard_input(dbagent, shop):
    done = dbagent("tool", "query", "--db", shop, "--args", "-", input='{"sql": "SELECT 5 AS n"}')
    assert json.loads(done.stdout)["data"]["rows"] == [{"n": 5}]


@pytest.mark.parametrize("output", ["table", "markdown", "json"])
def test_a_report_is_printed(dbagent, shop, model, output):
    section = {"prose": "We sold {sold}.", "sql": "SELECT sum(total) AS sold FROM orders"}
    model.script(call("report", title="Sales", sections=[section]), say("There it is"))
    done = dbagent("ask", "Generate a report on sales", "--db", shop, "--output", output,
                   *model.flags)
    assert "We sold 237.75." in done.stdout
