"""One conversation about several databases: the router, and joining their rows."""

import json
import os
import sqlite3
import uuid

import pytest

from support.model_server import call, say
from support.postgres import scratch_database

VISITS = "customer,page,seconds\n1,home,0.1\n1,cart,0.2\n2,home,7\n"
CUSTOMERS = {"table": "c", "database": "shop", "sql": "SELECT id, name, email FROM customers"}
STAYS = {"table": "v", "database": "visits", "sql": "SELECT * FROM visits"}
JOINED = ("SELECT name, sum(seconds) AS seconds FROM result_1 JOIN result_2 ON customer = id "
          "GROUP BY name ORDER BY name")


@pytest.fixture
def both(shop, tmp_path):
    (tmp_path / "visits.csv").write_text(VISITS)
    return ["--db", shop, "--db", "visits.csv"]


@pytest.fixture
def ask(dbagent, model):
    def run(question, *flags):
        return json.loads(dbagent("ask", question, "--json", *model.flags, *flags).stdout)

    return run


@pytest.fixture
def combine(dbagent, both):
    def run(sql, *sources, flags=(), status=0):
        arguments = json.dumps({"sql": sql, "sources": sources})
        return json.loads(
            dbagent("tool", "combine", "--args", arguments, *both, *flags, status=status).stdout)

    return run


@pytest.fixture
def save(dbagent, environment):
    """Saves a connection with a policy, as its safety settings would."""
    def run(name, database, **policy):
        dbagent("db", "add", name, database)
        with sqlite3.connect(f"{environment['HOME']}/.local/share/dbagent/store.db") as store:
            store.execute("REPLACE INTO policies VALUES (?, ?)", [name, json.dumps(policy)])

    return run


@pytest.fixture
def mongodb(dbagent):
    server = os.environ.get("DBA_TEST_MONGODB") or pytest.skip("MongoDB is not running")
    url = server.replace("/admin?", f"/test_{uuid.uuid4().hex[:8]}?")
    yield url
    dbagent("query", "--allow-writes", "--db", url, "db.dropDatabase()")


def results(model):
    return [message["content"] for message in model.requests[-1]["messages"]
            if message["role"] == "tool"]


def offered(request):
    return {tool["function"]["name"]: tool["function"]["parameters"] for tool in request["tools"]}


def read_both():
    return [call("query", sql=source["sql"], database=source["database"])
            for source in (CUSTOMERS, STAYS)]


def test_one_question_joins_postgres_mongodb_and_csv(dbagent, ask, model, mongodb, tmp_path):
    (tmp_path / "targets.csv").write_text("region;target\nNorth;100,10\nSouth;20,25\n")
    dbagent("query", "--allow-writes", "--db", mongodb, """db.orders.insertMany([
        {buyer: {id: NumberLong("9007199254740993")}, total: NumberDecimal("10.10")},
        {buyer: {id: NumberLong("9007199254740993")}, total: NumberDecimal("20.20")},
        {buyer: {id: NumberLong("9007199254740992")}, total: NumberDecimal("5.05")}])""")
    with scratch_database("""
            CREATE TABLE buyers (id bigint, region text, email text);
            INSERT INTO buyers VALUES (9007199254740993, 'North', 'one@example.com'),
                                      (9007199254740992, 'South', 'two@example.com');
            """) as postgres:
        names = [url.split("?")[0].rpartition("/")[2] for url in (postgres, mongodb)]
        model.script(
            call("query", database=names[0], sql="SELECT * FROM buyers"),
            call("query", database=names[1], sql="db.orders.find({}, {_id: 0})"),
            call("query", database="targets", sql="SELECT * FROM targets"),
            call("combine", sql="SELECT region, min(email) AS contact, sum(total) AS sold, target "
                 'FROM result_1 JOIN result_2 ON "buyer.id" = id JOIN result_3 USING (region) '
                 "GROUP BY region ORDER BY region"),
            say("North sold 30.3 of 100.1, and South 5.05 of 20.25."))
        response = ask("How does each region do against its target?",
                       "--db", postgres, "--db", mongodb, "--db", "targets.csv")

    assert response["data"] == [
        {"region": "North", "contact": "one@example.com", "sold": 30.3, "target": 100.1},
        {"region": "South", "contact": "two@example.com", "sold": 5.05, "target": 20.25}]
    assert response["warnings"] == ["Masked from the model: contact"]
    assert "@example.com" not in json.dumps(model.requests)
    assert all(f'is from "{name}"' in results(model)[-1] for name in (*names, "targets"))


def test_only_several_databases_bring_the_tool_and_the_names(ask, model, shop, both):
    model.script(call("query", sql="SELECT 1 AS n"), say("One."))
    ask("One?", "--db", shop)
    assert "combine" not in json.dumps(model.requests) and "result_1" not in results(model)[0]

    model.script(call("query", sql="SELECT 1 AS n"), say("One."))
    ask("One?", *both)
    tools = offered(model.requests[-1])
    assert results(model) == ['From "shop", kept as result_1:\n| n |\n| 1 |\n(1 row)']
    assert {name for name in tools if "database" not in tools[name]["properties"]} == {
        "combine", "use_skill"}


def test_resuming_reopens_them_and_keeps_their_results(ask, model, both):
    model.script(*read_both(), say("Read."))
    ask("Read both.", *both)
    model.script(call("combine", sql=JOINED), say("Joined."))
    assert ask("Join them.", "--resume", "last")["data"] == [
        {"name": "Alder Ltd", "seconds": 0.3}, {"name": "Birch Ltd", "seconds": 7}]


@pytest.mark.parametrize("flags, shown, hidden", [
    (["--mask", "customers.name"], "Masked for you: name", "Ltd"),
    (["--scope", "orders,visits"], "not among the tables in scope", "Ltd")])
def test_an_earlier_result_is_judged_by_the_policy_of_today(ask, model, both, flags, shown, hidden):
    model.script(*read_both(), say("Read."))
    ask("Read both.", *both)
    model.script(call("combine", sql=JOINED), say("Joined."))
    ask("Join them.", "--resume", "last", *flags)
    assert shown in results(model)[-1] and hidden not in results(model)[-1]


def test_a_cut_off_result_is_an_error_and_a_source_is_whole(ask, model, both):
    model.script(*read_both(), call("combine", sql=JOINED),
                 call("combine", sql="SELECT count(*) AS n FROM c, v", sources=[CUSTOMERS, STAYS]),
                 say("9."))
    response = ask("Join them.", *both, "--data-limit", 2, "--max-rows", 2)
    assert "result_1, from “shop”, is cut off after 2 rows" in results(model)[2]
    assert response["data"] == [{"n": 9}]


@pytest.mark.parametrize("flags, is_shown", [([], False), (["--no-mask-pii"], True)])
def test_a_mask_follows_a_value_through_both_statements(combine, flags, is_shown):
    disguised = {**CUSTOMERS, "sql": "SELECT id, substr(email, 1, 5) AS x FROM customers"}
    result = combine("SELECT page, upper(x) AS y FROM c JOIN v ON customer = id", disguised, STAYS,
                     flags=flags)
    assert ("ALDER" in result["text"]) == is_shown and "home" in result["text"]
    assert result["data"]["rows"][0]["y"] == "ALDER"


@pytest.mark.parametrize("sql, source, flags", [
    ("DELETE FROM c", CUSTOMERS, ["--allow-writes", "--yes"]),
    ("ATTACH 'shop.db' AS s", CUSTOMERS, []),
    ("SELECT * FROM c", {**CUSTOMERS, "sql": "DELETE FROM orders"}, ["--allow-writes", "--yes"]),
    ("SELECT * FROM c", CUSTOMERS, ["--scope", "orders"]),
    ("SELECT * FROM c", CUSTOMERS, ["--role", "developer"])],
    ids=["write", "attach", "writing source", "scope", "role without rows"])
def test_refusals(combine, sql, source, flags):
    assert combine(sql, source, flags=flags, status=3)["error"]["code"] == "refused"


@pytest.mark.parametrize("policy, shown, hidden", [
    ({"exposure": "schema_only"}, "the schema only", "home"),
    ({"unmasked": ["customers.email"]}, "alder@example.com", "masked")])
def test_a_sources_exposure_carries_over(combine, save, shop, policy, shown, hidden):
    save("crm", shop, **policy)
    text = combine("SELECT email, page FROM c JOIN v ON customer = id",
                   {**CUSTOMERS, "database": "crm"}, STAYS, flags=["--db", "crm"])["text"]
    assert shown in text and hidden not in text


def test_values_keep_their_meaning(combine):
    source = {**CUSTOMERS,
              "sql": "SELECT '2' AS code, 7.0 AS price, 1 AS id, 2 AS ID, x'00ff' AS b"}
    result = combine("SELECT price / 2 AS half, ID_2, b FROM c JOIN v ON customer = code",
                     source, STAYS)
    assert result["data"]["rows"] == [{"half": 3.5, "ID_2": 2, "b": "\\x00ff"}]


def test_what_sqlite_cannot_hold_is_kept_or_told(dbagent, shop):
    with scratch_database("") as url:
        source = {"table": "p", "database": url.rpartition("/")[2], "sql": """
            SELECT 18446744073709551615 AS id, 1 / 3.0 AS third, true AS yes,
                   timestamptz '2024-01-05 10:00:00+02' AS at"""}
        arguments = {"sql": "SELECT id, yes = 1 AS yes, datetime(at) AS at FROM p",
                     "sources": [source]}
        result = json.loads(dbagent("tool", "combine", "--args", json.dumps(arguments),
                                    "--db", shop, "--db", url).stdout)

    assert result["data"]["rows"] == [
        {"id": "18446744073709551615", "yes": 1, "at": "2024-01-05 08:00:00"}]
    assert "p.id has integers beyond 64 bits" in result["text"]
    assert "p.third is rounded" in result["text"]


@pytest.mark.parametrize("question, flags, target", [
    ("How many rows are in depot?", [], "depot"),
    ("Which pallets are heaviest?", [], "depot"),
    ("What is the greatest weight?", [], "depot"),
    ("Which customers have no weight?", [], "shop"),
    ("Which orders need pallets?", [], "shop"),
    ("Which pallets are heaviest?", ["--scope", "orders,bins"], "shop")],
    ids=["name", "table", "column", "table before column", "both", "out of scope"])
def test_router(dbagent, shop, tmp_path, question, flags, target):
    sqlite3.connect(tmp_path / "depot.db").executescript(
        "CREATE TABLE pallet (id, weight); CREATE TABLE bins (id)")
    done = dbagent("route", question, "--json", "--db", shop, "--db", "depot.db", *flags)
    assert json.loads(done.stdout)["target_database"] == target


def test_router_reads_descriptions(dbagent, save, both):
    save("web", "visits.csv", description="Clickstream analytics")
    done = dbagent("route", "Show the analytics", "--json", *both[:2], "--db", "web")
    assert json.loads(done.stdout)["target_database"] == "web"


def test_a_model_without_tools_is_given_the_one_database(ask, model, both):
    model.details = {"supported_parameters": [], "meta": {"n_params": 1_000_000_000}}
    model.script(say("SELECT count(*) AS n FROM visits WHERE page = 'home'"), say("2."))
    assert ask("How often was the home page seen?", *both)["data"] == [{"n": 2}]
    assert "customers" not in json.dumps(model.requests)
