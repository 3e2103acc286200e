"""What is MongoDB's own: TLS, accounts, masks on nested fields, health and plans."""

import json
import os
import re
from pathlib import Path

import pytest

from support.model_server import call, say
from support.mongodb import scratch_database
from support.servers import PASSWORD

PEOPLE = """db.people.insertMany([
  {_id: 1, name: "Ada", home: {town: "Oslo", door: "blue"}, pets: [{kind: "cat", chip: "c1"}]},
  {_id: 2, name: "Ben", home: {town: "Lima", door: "red"}, pets: []}])"""


@pytest.fixture
def url(dbagent):
    with scratch_database(dbagent, PEOPLE) as made:
        yield made


def rows(dbagent, url, query, *options):
    return json.loads(dbagent("query", "--db", url, "--json", *options, query).stdout)["rows"]


def tool(dbagent, url, name, *options, **arguments):
    """What the model would read."""
    return json.loads(dbagent("tool", name, "--args", json.dumps(arguments), "--db", url, *options,
                              status=None).stdout)["text"]


@pytest.mark.parametrize("host, options, complaint", [
    ("127.0.0.1", "sslmode=require", None),
    ("localhost", "tls=true&tlsCAFile={}/ca.crt", None),
    ("127.0.0.1", "sslmode=verify-ca&sslrootcert={}/ca.crt", None),
    ("127.0.0.1", "tls=true&tlsAllowInvalidCertificates=true", None),
    ("127.0.0.1", "tls=true&tlsCAFile={}/ca.crt", "certificate"),
    ("localhost", "tls=true&tlsCAFile={}/other-ca.crt", "certificate"),
    ("localhost", "tls=true", "certificate"),
])
def test_tls_checks_what_its_mode_says(dbagent, host, options, complaint):
    url = os.environ.get("DBA_TEST_MONGODB") or pytest.skip("no MongoDB server")
    options = options.format(os.environ["DBA_TEST_CERTIFICATES"])
    done = dbagent("query", "--db", f"{url.replace('127.0.0.1', host)}&{options}", "{ping: 1}",
                   status=None)
    assert (done.returncode == 0) == (complaint is None), done.stderr
    assert complaint is None or complaint in done.stderr


@pytest.mark.parametrize("link", [".explain()", ".skip(0)"])
def test_an_endless_chain_of_calls_is_refused(dbagent, url, link):
    done = dbagent("query", "--db", url, "db.people.aggregate([])" + link * 51, status=None)
    assert "chains more than 50 calls" in done.stderr
    assert len(rows(dbagent, url, "db.people.aggregate([])" + ".skip(0)" * 50)) == 2


def test_documentdb_is_never_reached_in_the_clear(dbagent, url):
    url = url.replace("mongodb://", "documentdb://").replace("127.0.0.1", "localhost")
    authority = Path(os.environ["DBA_TEST_CERTIFICATES"], "ca.crt")
    count = "db.people.countDocuments()"

    assert rows(dbagent, f"{url}&tlsCAFile={authority}", count) == [{"count": 2}]
    for options, complaint in ("", "certificate"), ("&tls=false", "only with TLS"):
        assert complaint in dbagent("query", "--db", url + options, count, status=None).stderr


def test_failures_to_connect_name_their_cause(dbagent, url, closed_port):
    for bad, complaint in [
        (url.replace(PASSWORD, "not-this"), "authSource=admin"),
        (url.replace(f"root:{PASSWORD}@", ""), "asks for an account"),
        (f"mongodb://127.0.0.1:{closed_port}", "No server accepts connections there"),
        (f"mongodb+srv://localhost:{closed_port}", "no port"),
    ]:
        said = dbagent("query", "--db", bad, "{ping: 1}", status=None).stderr
        assert complaint in said and "not-this" not in said


def test_a_missing_driver_is_named_and_nothing_else_needs_it(dbagent, environment, tmp_path, shop,
                                                             closed_port):
    (tmp_path / "libmongoc-1.0.so.0").touch()
    environment["LD_LIBRARY_PATH"] = str(tmp_path)

    assert rows(dbagent, shop, "SELECT 1 AS n") == [{"n": 1}]
    done = dbagent("query", "--db", f"mongodb://127.0.0.1:{closed_port}", "{ping: 1}", status=None)
    assert "libmongoc-1.0-0" in done.stderr


def test_a_filter_or_pipeline_alone_means_the_only_collection(dbagent, url):
    assert rows(dbagent, url, '{"home.town": "Lima"}')[0]["name"] == "Ben"
    assert rows(dbagent, url, '[{"$count": "n"}]') == [{"n": 2}]


def test_a_field_first_met_late_is_not_lost(dbagent, url):
    found = rows(dbagent, url, """db.people.aggregate([{$limit: 1},
      {$project: {_id: 0, n: {$range: [0, 2500]}}}, {$unwind: "$n"},
      {$set: {"a.late": {$cond: [{$eq: ["$n", 2499]}, 7, "$$REMOVE"]}}}])""")
    assert len(found) == 2500 and found[-1]["(other fields)"] == {"a.late": 7}


def test_a_mask_covers_what_is_below_a_field_and_what_holds_it(dbagent, url):
    for mask, shown in [
        ("people.home", ["Ada", "cat"]),
        ("people.home.door", ["Ada", "Oslo", "cat"]),
        ("people.pets.chip", ["Ada", "Oslo", "blue"]),
        ("people.pets.unsampled", ["Ada", "Oslo", "blue"]),
    ]:
        seen = tool(dbagent, url, "query", "--mask", mask, sql="db.people.find()")
        assert [word for word in ("Ada", "Oslo", "blue", "cat") if word in seen] == shown, mask


def test_an_error_that_quotes_a_masked_value_is_withheld(dbagent, url):
    query = 'db.people.aggregate([{$project: {n: {$toInt: "$home.door"}}}])'
    assert "blue" in dbagent("query", "--db", url, query, status=None).stderr
    seen = tool(dbagent, url, "query", "--mask", "people.home.door", sql=query)
    assert "withheld" in seen and "blue" not in seen


def test_a_bound_value_reaches_nothing_that_the_guard_did_not_see(dbagent, url):
    for query, value, outcome in [
        ("db.people.find({}, {x: ?})", "$home.door", "[masked"),
        ('db.people.find({}, {"home.door": NumberInt(?)})', "1", "[masked"),
        ("db.people.find({}, {name: NumberInt(?)})", "0", "[masked"),
        ("db.people.find({name: ?})", {"$ne": None}, "0 rows"),
        ('{"collection": ?, "database": "admin"}', "system.users", "cannot be told"),
        ("db.people.aggregate([{$unionWith: ?}])", "other", "cannot be told"),
        ('{"listIndexes": "people", "$db": ?}', "other", "name in quotes"),
    ]:
        seen = tool(dbagent, url, "execute_database_query", "--mask", "people.home.door",
                    query=query, params=[value])
        assert outcome in seen and "blue" not in seen, query


def test_a_filter_that_finds_nothing_is_told_of_similar_values(dbagent, url):
    query = 'db.people.find({"home.town": {$in: ["Rome", "oslo"]}, name: "ada"})'
    seen = tool(dbagent, url, "query", "--mask", "people.name", sql=query)
    assert "has values such as 'Oslo'." in seen and "Ada" not in seen


def test_an_account_that_may_only_find_is_enough(dbagent, url):
    name = url.split("/")[3].split("?")[0]
    place = {"db": name, "collection": "people"}
    for command in [
        {"createRole": "finder", "roles": [],
         "privileges": [{"resource": place, "actions": ["find"]}]},
        {"createUser": "finder", "pwd": "a:b/c", "roles": ["finder"]},
    ]:
        dbagent("query", "--db", url, "--allow-writes", json.dumps(command))
    finder = url.replace(f"root:{PASSWORD}", "finder:a%3Ab%2Fc").split("?")[0]

    assert "Oslo" in tool(dbagent, finder, "query", sql="db.people.find()")
    assert "home.town" in tool(dbagent, finder, "describe_table", table="people")
    assert "clusterMonitor" in dbagent("health", "--db", finder, status=None).stdout


def test_a_write_that_fails_in_part_is_an_error(dbagent, url):
    done = dbagent("query", "--db", url, "--allow-writes",
                   "db.people.insertMany([{_id: 3}, {_id: 1}])", status=None)
    assert "duplicate key" in done.stderr and "written all the same: 1" in done.stderr


def test_health_and_plans_find_what_was_planted(dbagent, url):
    for statement in [
        """db.aggregate([{$documents: [{n: {$range: [0, 20000]}}]}, {$unwind: "$n"},
           {$out: "big"}])""",
        "db.people.createIndex({name: 1})",
        "db.people.createIndex({name: 1, 'home.town': -1})",
    ]:
        dbagent("query", "--db", url, "--allow-writes", statement)

    report = json.loads(dbagent("health", "--db", url, "--json", status=None).stdout)
    [finding] = [f for f in report["findings"] if f["kind"] == "redundant_index"]
    dbagent("query", "--db", url, "--allow-writes", finding["sql"])
    assert [index["name"] for index in rows(dbagent, url, "db.people.getIndexes()")] == [
        "_id_", "name_1_home.town_-1"]

    for query in "db.big.find({n: 7})", "db.big.aggregate([{$match: {n: 7}}, {$count: 'n'}])":
        plan = json.loads(dbagent("plan", "--db", url, "--analyze", "--json", query).stdout)
        assert "wasteful_filter" in [finding["kind"] for finding in plan["findings"]], plan


def ask(dbagent, url, question, *options):
    return json.loads(dbagent("ask", question, "--db", url, "--json", *options).stdout)


def test_a_quoted_query_is_checked_without_a_model(dbagent, url, environment):
    del environment["OLLAMA_BASE_URL"]
    response = ask(dbagent, url, "Is db.people.find({name: 'Ada'}) valid?")
    assert response["query"] == "db.people.find({name: 'Ada'})"
    assert "is valid" in response["answer"]


def test_an_answer_has_samples_of_the_collection_that_was_read(dbagent, url, model):
    model.script(call("query", sql="db.people.countDocuments()"), say("Two."))
    response = ask(dbagent, url, "How many?", *model.flags, "--components", "sql,data,samples")
    assert "Lima" in json.dumps(response["sample_data"])


def test_a_small_model_may_fence_its_query_and_is_shown_no_sql(dbagent, url, model):
    model.details = {"supported_parameters": [], "meta": {"n_params": 1_000_000_000}}
    model.script(say("Sure:\n```javascript\ndb.people.countDocuments()\n```"), say("Two."))
    assert ask(dbagent, url, "How many people?", *model.flags)["data"] == [{"count": 2}]
    assert "SELECT" not in json.dumps(model.requests[0])


def test_a_sample_does_not_pass_for_the_whole(dbagent, url, model):
    model.script(call("sample_rows", table="people", limit=1), say("All people are in Oslo."))
    warnings = ask(dbagent, url, "Where do people live?", *model.flags)["warnings"]
    assert "only a sample" in json.dumps(warnings)


@pytest.mark.parametrize("query", [
    "db.people.find({name: :who, _id: {$in: [:id, :id]}}, {_id: 1})",
    "db.people.find({name::who,_id:NumberLong(:id),from :null},{_id:true})",
    '{"collection": "people", "filter": {"name":\n  :who, "_id": :id, "x": {"$ne": ":who"}}}',
])
def test_values_are_bound_by_name(dbagent, url, query):
    seen = tool(dbagent, url, "execute_database_query", query=query, params={"id": 2, "who": "Ben"})
    assert "\n| 2 |" in seen and "(1 row)" in seen


def test_the_names_that_other_programs_know(dbagent, url):
    query = '{"collection": "people", "filter": {}}'
    assert "people" in tool(dbagent, url, "search_collections", search_term="town")
    assert "Ben" in tool(dbagent, url, "execute_mql", query=query)
    assert "Ben" not in tool(dbagent, url, "execute_mql", query=query, limit=1)
    assert "Ben" not in tool(dbagent, url, "execute_mql", "--data-limit", 1, query=query, limit=9)


def test_a_driver_that_needs_tls_is_not_given_a_plain_connection(dbagent, url):
    def ask(driver):
        arguments = {"driver": driver, "query": "db.people.countDocuments()",
                     "credentials": {"dsn": f"{url}&connect_timeout=2"}}
        return dbagent("tool", "fetch_database_row", "--args", json.dumps(arguments), status=None)

    assert ask("mongo").returncode == 0
    assert "certificate" in ask("documentdb").stderr


def test_collections_that_are_queried_come_first(dbagent, url, model):
    dbagent("query", "--db", url, "--allow-writes", "db.animals.insertOne({_id: 1})")
    assert re.findall("animals|people", tool(dbagent, url, "search_tables"))[0] == "animals"
    model.script(call("query", sql="db.people.countDocuments()"), say("Two."))
    dbagent("ask", "How many?", "--db", url, *model.flags)
    assert re.findall("animals|people", tool(dbagent, url, "search_tables"))[0] == "people"
