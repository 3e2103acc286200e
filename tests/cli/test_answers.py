"""Roles, formats and components in dbagent ask and dbagent route, and answers without a model."""

import json
import sqlite3

import pytest

from support.model_server import call, say

BIG = "SELECT id, total FROM orders WHERE total > 50"
ROWS = [{"id": 1, "total": 120.5}, {"id": 3, "total": 75.25}]
FIELDS = {"sql": "query", "data": "data", "plan": "execution_plan",
          "metrics": "performance_metrics", "tips": "optimization_tips", "docs": "documentation",
          "examples": "examples", "schema": "schema_context", "samples": "sample_data"}
COMPONENTS = {"sql": "sql_query", "data": "data_results", "dataframe": "dataframe_output",
              "plan": "execution_plan", "metrics": "performance_metrics",
              "tips": "optimization_tips", "docs": "documentation", "examples": "examples",
              "schema": "schema_context", "samples": "sample_data"}


@pytest.fixture
def ask(dbagent, shop, model):
    """One turn in which the model tries BIG and then answers."""
    def run(*flags, question="The big orders, please", sql=BIG, answer="Here they are."):
        model.script(call("query", sql=sql), say(answer))
        done = dbagent("ask", question, "--db", shop, *model.flags, *flags)
        return json.loads(done.stdout) if "--json" in flags else done.stdout

    return run


@pytest.fixture
def chat(dbagent, shop, model):
    """The same for each of several inputs, in one conversation."""
    def run(*inputs):
        model.script(*[call("query", sql=BIG), say("Here they are.")] * len(inputs))
        return dbagent("chat", "--plain", "--db", shop, *model.flags,
                       input="\n".join(inputs) + "\n").stdout

    return run


@pytest.fixture
def no_model(environment):
    del environment["OLLAMA_BASE_URL"]


@pytest.fixture
def route(dbagent):
    return lambda *words: json.loads(dbagent("route", "--json", *words).stdout)


def given(response):
    return " ".join(name for name, field in FIELDS.items() if response[field] is not None)


def briefing(request):
    return request["messages"][-1]["content"].partition("\n\n[")[2]


def count_to(last):
    return (f"WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < {last}) "
            "SELECT n FROM c")


@pytest.mark.parametrize("role, fields, limit, timeout", [
    ("business_user", "data", 100_000, 30_000),
    ("data_analyst", "sql data docs schema samples", 5000, 30_000),
    ("data_scientist", "sql data docs schema", 10_000, 30_000),
    ("database_admin", "sql plan metrics tips", 100, 60_000),
    ("developer", "sql docs examples schema", None, 30_000),
    ("query_developer", "sql plan metrics tips schema", None, 30_000),
])
def test_role(ask, route, model, role, fields, limit, timeout):
    response = ask("--json", "--role", role, answer=f"Use this:\n```sql\n{BIG}\n```")
    decision = route("The big orders", "--role", role)
    offered = {tool["function"]["name"] for tool in model.requests[0]["tools"]}

    assert (given(response), response["role"]) == (fields, role)
    assert response["query"] in (BIG, None)
    assert response["tool_calls"][0]["ok"] == ("query" in offered) == (limit is not None)
    assert "The reader" in briefing(model.requests[0])
    assert (decision["data_limit"], decision["timeout_ms"]) == (limit, timeout)
    assert (decision["role_source"], decision["needs_execution"]) == ("explicit", limit is not None)


FORMATS = [
    ("query_only", "sql", False),
    ("data_only", "data", False),
    ("query_and_data", "sql data", False),
    ("explanation_only", "", True),
    ("documentation_only", "docs", False),
    ("query_with_explanation", "sql", True),
    ("query_with_docs", "sql docs", False),
    ("full_analysis", "sql data plan metrics tips docs examples schema samples", True),
    ("developer_format", "sql docs examples", True),
    ("dba_format", "sql plan metrics", True),
    ("analyst_format", "sql data docs", True),
    ("business_format", "data", True),
    ("explain_plan", "plan", False),
    ("performance_analysis", "sql plan metrics tips", True),
    ("query_optimization", "sql tips", True),
    ("full_response", "sql data", True),
]


@pytest.mark.parametrize("name, components", [row[:2] for row in FORMATS])
def test_format_as_json(ask, name, components):
    assert given(ask("--json", "--format", name)) == components


def test_formats_as_text(chat):
    marks = {"sql": BIG, "data": "75.25", "plan": "Scan on orders", "metrics": "Full scans: 1",
             "tips": "── Tips ──", "docs": "## orders", "examples": "LIMIT 10",
             "schema": "orders (id", "samples": "2024-02-11"}
    printed = chat(*[f"/format {name}\nBig?" for name, _, _ in FORMATS]).split("- Format: ")

    for (name, components, has_text), text in zip(FORMATS, printed[1:], strict=True):
        assert " ".join(part for part, mark in marks.items() if mark in text) == components, name
        assert ("Here they are." in text) == has_text, name


@pytest.mark.parametrize("preset, components", [
    ("basic_query", "sql data"),
    ("full_analysis", "sql plan metrics tips"),
    ("developer_focus", "sql docs examples schema"),
    ("business_focus", "data"),
    ("query_developer_focus", "sql plan metrics tips schema"),
])
def test_preset(ask, preset, components):
    assert given(ask("--json", "--components", preset)) == components


def test_components_beat_the_format_and_the_role(route):
    decision = route("Hello", "--role", "developer", "--format", "data_only",
                     "--components", ",".join(COMPONENTS))
    assert decision["components"] == list(COMPONENTS.values())


def test_what_the_parts_hold(ask, dbagent):
    response = ask("--json", "--format", "full_analysis")
    exported = dbagent("conversations", "export", "last").stdout

    assert (response["data"], response["row_count"]) == (ROWS, 2)
    assert response["data_summary"] == "2 rows of 2 columns: id, total"
    assert "orders" in response["execution_plan"] and response["warnings"] == []
    assert response["performance_metrics"]["row_count"] == 2
    assert response["performance_metrics"]["full_scans"] == 1
    assert "### Indexes" in response["documentation"] and "placed" in response["schema_context"]
    assert all("FROM orders" in example for example in response["examples"])
    [sample] = response["sample_data"]
    assert (sample["table"], [row["id"] for row in sample["rows"]]) == ("orders", [1, 2, 3])
    for stored in (response["execution_plan"], response["examples"][0], "Full scans: 1",
                   "2024-02-11", "### Indexes"):
        assert stored in exported


def test_markdown(ask):
    printed = ask("--format", "full_analysis", "--output", "markdown")

    assert printed.startswith(f"Here they are.\n\n```sql\n{BIG}\n```\n\n| id | total |\n")
    for title in "Plan", "Metrics", "Tips", "Documentation", "Examples", "Schema", "Sample Rows":
        assert f"\n## {title}\n" in printed


def test_a_query_alone_can_be_piped(ask):
    assert ask("--format", "query_only") == BIG + "\n"


def test_a_look_round_is_not_the_written_query(ask):
    printed = ask("--format", "query_only", sql="SELECT DISTINCT country FROM customers",
                  answer=f"```sql\n{BIG}\n```")
    assert printed == BIG + "\n"


def test_one_fetched_row_is_not_blamed_on_the_data_limit(dbagent, shop, model):
    model.script(call("fetch_row", sql=BIG + " ORDER BY total DESC"), say("It came to 120.5."))
    done = dbagent("ask", "The biggest order", "--db", shop, "--json", *model.flags)
    assert json.loads(done.stdout)["warnings"] == []


def test_text_is_kept_when_the_format_has_nothing_else(dbagent, shop, model):
    model.script(say("Big by value, or by weight?"))
    done = dbagent("ask", "The big ones", "--db", shop, "--format", "data_only", *model.flags)
    assert done.stdout == "Big by value, or by weight?\n"


@pytest.mark.parametrize("question, role", [
    ("Show me the big orders", "business_user"),
    ("Analyze the big orders", "data_scientist"),
    ("Describe the orders", "developer"),
    ("Why are big orders so slow to ship?", "database_admin"),
    ("Check my query: " + BIG, "query_developer"),
])
def test_a_guess_keeps_the_query_and_its_rows(ask, question, role):
    response = ask("--json", question=question, sql=count_to(6000))

    assert (response["role"], response["role_source"]) == (role, "inferred")
    assert (response["query"], response["data"][-1]) == (count_to(6000), {"n": 6000})
    assert response["sample_data"] is None


@pytest.mark.parametrize("flags, n_rows", [([], 100), (["--data-limit", 150], 150),
                                           (["--max-rows", 120], 120)])
def test_a_flag_beats_the_limit_of_a_role(ask, flags, n_rows):
    response = ask("--json", "--role", "database_admin", "--components", "data", *flags,
                   sql=count_to(200))
    assert response["row_count"] == n_rows


def test_a_flag_beats_the_timeout_of_a_role(ask, model):
    ask("--role", "database_admin", "--timeout-ms", 50, sql=count_to(10**12) + " WHERE n < 0")
    assert "after 0.05 s" in model.requests[1]["messages"][-1]["content"]


def test_a_tool_keeps_to_a_role(dbagent, shop):
    def run(role, status):
        return json.loads(dbagent("tool", "query", "--db", shop, "--role", role, "--args",
                                  json.dumps({"sql": count_to(200)}), status=status).stdout)

    assert run("database_admin", 0)["data"]["row_count"] == 100
    assert "runs no queries" in run("developer", 3)["text"]
    assert "“boss”" in run("boss", 2)["text"]


KINDS = [
    ("Show me the newest orders", None),
    ("Compare order totals across countries", "calls for analysis"),
    ("Which tables do we have?", "structure"),
    ("Document the orders table", "structure"),
    ("Write a query that ranks customers", "the statement itself"),
    (f"Is this valid? {BIG}", "validate_query"),
    (f"Why is this slow? {BIG}", "explain_query"),
    (f"Optimize {BIG}", "compare_queries"),
    ("What are the main drivers of the drop in sales?", "calls for analysis"),
    ("Why does my query return nothing?", "Find the cause"),
    ("What is a window function?", "concept"),
    ("Write a report on orders", "`report`"),
    ("Give me example queries", "wants examples"),
]


def test_each_kind_of_question_has_its_guidance(chat, model):
    chat(*[question for question, _ in KINDS])
    last = model.requests[-1]["messages"]

    for (question, guidance), request in zip(KINDS, model.requests[::2], strict=True):
        told = briefing(request)
        assert guidance in told if guidance else not told, question
        assert last[:len(request["messages"])] == request["messages"]


def test_the_system_prompt_outlasts_a_change_of_role(ask, model):
    ask(question="Analyze the orders")
    ask("--resume", "last", "--role", "developer")
    assert model.requests[2]["messages"][:4] == model.requests[1]["messages"]


def test_a_small_model_is_spared_guidance(ask, model):
    model.details = {"meta": {"n_params": 1_000_000_000}}
    ask("--role", "data_analyst", question="Analyze the trends")
    assert model.requests[0]["messages"][1]["content"] == "Analyze the trends"


@pytest.mark.parametrize("question, flags, details, reply", [
    ("Write a query for big orders", [], {}, f"```sql\n{BIG}\n```"),
    ("Big orders", ["--role", "developer"], {}, f"```sql\n{BIG}\n```"),
    ("Big orders", ["--role", "developer"], {"supported_parameters": []}, json.dumps({"sql": BIG})),
], ids=["asked-for", "role", "role-without-tools"])
def test_a_written_query_is_not_run(dbagent, shop, model, question, flags, details, reply):
    model.details = details
    model.script(say(reply))
    response = json.loads(dbagent("ask", question, "--db", shop, "--json", *flags,
                                  *model.flags).stdout)
    assert (response["query"], response["data"], response["tool_calls"]) == (BIG, None, [])


def test_the_plan_is_of_the_query_in_the_question(ask):
    printed = ask(question=f"Why is this slow? {BIG}", sql="SELECT count(*) FROM customers")
    assert "orders" in printed.partition("── Plan ──")[2].partition("──")[0]


@pytest.mark.parametrize("made, described", [
    (call("search_tables", query="country", limit=1), ["customers"]),
    (call("describe_table", table="money"), []),
    (call("list_tables"), ["big_orders", "customers", "orders"]),
], ids=["found", "not-found", "listed"])
def test_the_schema_shown_is_what_was_looked_for(dbagent, shop, model, made, described):
    model.script(made, say("Perhaps these."))
    done = dbagent("ask", "Which tables hold money?", "--db", shop, "--json", *model.flags)
    lines = (json.loads(done.stdout)["schema_context"] or "").splitlines()
    assert [line.split()[0] for line in lines if " (" in line] == described


def test_parts_stay_in_scope(ask):
    response = ask("--json", "--format", "full_analysis", "--scope", "orders",
                   question="Optimize SELECT * FROM customers")

    assert response["execution_plan"] is None and "no plan" in response["warnings"][-1]
    assert "email" not in json.dumps(response)


def test_route(route, shop, tmp_path):
    sqlite3.connect(tmp_path / "stock.db").executescript("CREATE TABLE bins (n)")
    decision = route("show me the slowest queries in stock", "--db", shop, "--db", "stock.db")

    assert 0.5 < decision.pop("confidence") < 1
    assert decision == {
        "intent": "optimize_query", "user_role": "database_admin", "role_source": "inferred",
        "reason": "Guessed from “slowest queries” in the question.", "format": None,
        "components": ["sql_query", "execution_plan", "performance_metrics", "optimization_tips"],
        "needs_metadata_discovery": True, "needs_query_generation": True, "needs_execution": True,
        "needs_plan_analysis": True, "may_execute": True, "data_limit": 10_000,
        "timeout_ms": 60_000, "allowed_schemas": ["main"], "primary_schema": "main",
        "target_database": "stock"}


@pytest.mark.parametrize("flag, known", [("--role", "data_analyst"), ("--format", "query_only"),
                                         ("--components", "basic_query")])
def test_an_unknown_name(dbagent, shop, flag, known):
    message = dbagent("ask", "Who?", "--db", shop, flag, "nonesuch", status=2).stderr
    assert "“nonesuch”" in message and known in message


def test_slash_commands(dbagent, shop, model):
    model.script(*[call("query", sql=BIG), say("Here they are.")] * 2)
    done = dbagent("chat", "--plain", "--db", shop, *model.flags, input=(
        "/role Business User\n/role\n/format query_only\nBig?\n/format auto\nBig?\n/role boss\n"))

    assert "business_user — in use" in done.stdout and "“boss”" in done.stderr
    assert f"{BIG}\n- Format: auto\nHere they are.\n" in done.stdout


@pytest.mark.parametrize("question, tools, said", [
    ("What tables are there?", "list_tables", "3 tables and views: `big_orders`, `customers`"),
    ("describe big orders", "describe_table", "`big_orders` has 4 columns"),
    ("Which foreign keys exist between customers and orders?", "describe_table describe_table",
     "`customer_id`"),
    ("Describe the ordres table", "describe_table", "Similar names: orders"),
    (f"Is this SQL valid? {BIG}", "validate_query", "is valid"),
    ("validate: select totl from orders", "validate_query", "no such column: totl"),
    ("Check the health", "performance_report", "has 1 finding:\n\n- The foreign key orders"),
    ("Why is my database so slow?", "performance_report", "has 1 finding"),
])
def test_without_a_model(no_model, dbagent, shop, question, tools, said):
    response = json.loads(dbagent("ask", question, "--db", shop, "--json").stdout)

    assert " ".join(made["name"] for made in response["tool_calls"]) == tools
    assert said in response["answer"] and response["without_model"]


def test_a_model_can_carry_on_from_documentation(no_model, dbagent, shop, ask, model):
    sqlite3.connect(shop).executescript("CREATE TABLE staff (email TEXT DEFAULT 'hr@example.com')")
    done = dbagent("ask", "Document the staff table in Markdown format", "--db", shop)
    ask("--resume", "last")

    assert "hr@example.com" in done.stdout and "Made without a model." in done.stderr
    assert "`staff` has 1 column" in json.dumps(model.requests[0])
    assert "hr@example.com" not in json.dumps(model.requests[0]["messages"][1:])


@pytest.mark.parametrize("question", [
    "Describe the customers in Germany", "Which tables hold money?", "Show me the orders table",
    "Why is it slow?", "Check the health of our customers",
    "Which tables have a foreign key?", "Check my query", f"Why does this fail? {BIG}"])
def test_other_questions_need_a_model(no_model, dbagent, shop, question):
    assert "No model" in dbagent("ask", question, "--db", shop, status=2).stderr
    assert json.loads(dbagent("conversations", "list", "--json").stdout) == []
