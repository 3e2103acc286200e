"""How a small model is led to a query that works, and what it is told of the data's values."""

import json

import pytest

from support.model_server import call, say

COUNT = "SELECT count(*) AS n FROM orders"
GERMANS = "SELECT count(*) AS n FROM customers WHERE country = '%s'"
SMALL = {"meta": {"n_params": 1_000_000_000}}


@pytest.fixture
def ask(dbagent, shop, model):
    model.details = {"supported_parameters": [], **SMALL}

    def run(*flags, question="How many orders?", status=0):
        done = dbagent("ask", question, "--db", shop, "--json", *model.flags, *flags, status=status)
        return json.loads(done.stdout) if status == 0 else done.stderr

    return run


def last(request):
    return request["messages"][-1]["content"]


def tried(response):
    return [(made["arguments"]["sql"], made["ok"]) for made in response["tool_calls"]]


def test_it_sees_only_the_tables_it_needs_and_then_only_the_rows(ask, model):
    model.script(say(f"Sure:\n```sql\n{COUNT}\n```\nThere are 99."), say("Four."))
    response = ask()
    assert (response["answer"], response["data"]) == ("Four.", [{"n": 4}])

    query, answer = map(json.dumps, model.requests)
    assert "CREATE TABLE orders" in query and "customers" not in query
    assert "CREATE TABLE" not in answer and "| 4 |" in answer and "99" not in answer


@pytest.mark.parametrize("slip, mended", [
    (GERMANS % "de", GERMANS % "DE"),
    ("SELECT count(*) AS n FROM customer WHERE country = 'DE'",
     "SELECT count(*) AS n FROM customers AS customer WHERE country = 'DE'"),
])
def test_a_slip_is_mended_in_plain_sight(ask, model, slip, mended):
    model.script(say(slip), say("Two."))
    response = ask(question="How many customers are German?")
    assert [sql for sql, _ in tried(response)] == [slip, mended]
    assert (response["query"], response["data"]) == (mended, [{"n": 2}])


def test_it_is_asked_in_another_way_and_then_told_its_error(ask, model):
    model.script(*[say("SELECT zebra FROM orders")] * 9)
    assert "could not write a query" in ask(status=1)

    first, second, third = model.requests
    assert "CREATE TABLE customers" in last(second) and len(second["messages"]) == 2
    assert third["messages"][:-2] == first["messages"] and "no such column" in last(third)


def test_codes_are_shown_when_named_or_missed(ask, model):
    model.script(say(GERMANS % "German"), say(GERMANS % "DE"), say("Two."), say(COUNT), say("Two."))
    assert ask(question="How many customers are German?")["data"] == [{"n": 2}]
    assert "'DE'" not in last(model.requests[0]) and "'DE'" in last(model.requests[1])
    ask(question="How many customers' country is Germany?")
    assert "customers.country has 'DE'" in last(model.requests[3])


def test_rows_that_are_truly_empty_stand(ask, model):
    empty = "SELECT id FROM orders WHERE id = 99"
    model.script(say(empty), say("SELECT zebra FROM orders"), say("None."))
    response = ask()
    assert (response["query"], response["data"], response["answer"]) == (empty, [], "None.")


@pytest.mark.parametrize("drafts, winner", [
    ([4, 4], 4), ([7, 4, 4], 4), ([4, 7, 4], 4), ([7, 8, 9], 7)])
def test_most_votes_win(ask, model, drafts, winner):
    model.script(*(say(f"SELECT {n} AS n") for n in drafts), say("Done."))
    assert ask("--votes", "3")["data"] == [{"n": winner}]
    assert len(model.requests) == len(drafts) + 1
    assert len({json.dumps(request["messages"]) for request in model.requests}) == len(drafts) + 1


def test_a_model_with_tools_drafts_only_to_vote(ask, model):
    model.details = SMALL
    model.script(call("query", sql=COUNT), say("Four."), say(COUNT), say(COUNT), say("Four."))
    assert ask()["data"] == ask("--votes", "3")["data"] == [{"n": 4}]
    assert ["tools" in request for request in model.requests] == [True] * 2 + [False] * 3


def test_a_draft_cannot_write_or_leave_the_scope(ask, model):
    model.script(say("DELETE FROM orders"), say("SELECT * FROM customers"), say(COUNT),
                 say("Four."))
    response = ask("--scope", "orders", "--allow-writes", "--yes")
    assert [ok for _, ok in tried(response)] == [False, False, True]
    assert response["data"] == [{"n": 4}] and "CREATE TABLE customers" not in str(model.requests)


def test_a_question_follows_on_from_the_last(ask, model):
    model.script(say(COUNT), say("Four."), say(GERMANS % "DE"), say("Two."))
    ask()
    ask("--resume", "last", question="And customers?")
    asked, query, question = (message["content"] for message in model.requests[2]["messages"][-3:])
    assert asked.endswith("How many orders?") and "CREATE TABLE customers" in asked
    assert (query, question) == (COUNT, "And customers?")


def test_a_question_that_names_nothing_gets_the_whole_schema(ask, model):
    model.script(say(json.dumps({"sql": GERMANS % "de"})), say(json.dumps({"sql": GERMANS % "DE"})),
                 say("Zwei."))
    assert ask(question="Wie viele Kunden?")["data"] == [{"n": 2}]
    assert ["response_format" in request for request in model.requests] == [True, True, False]
    assert "has values such as 'DE'" in last(model.requests[1])


def test_it_is_not_asked_what_the_tools_know(ask, model):
    response = ask(question="Is this valid? SELECT totl FROM orders")
    assert [made["name"] for made in response["tool_calls"]] == ["validate_query"]
    assert response["without_model"] and not model.requests


def test_it_may_need_no_query(ask, model):
    model.script(say('{"sql": null, "answer": "Hello!"}'))
    assert ask(question="Hi")["answer"] == "Hello!"


@pytest.mark.parametrize("flags, told", [((), True), (("--mask", "customers.country"), False)])
def test_a_large_model_is_told_a_columns_codes(ask, model, flags, told):
    model.details = {}
    model.script(say("Which country?"))
    ask(*flags, question="How many customers are German?")
    assert ("customers.country has 'DE'" in last(model.requests[0])) == told
