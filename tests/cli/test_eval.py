"""Scoring a model, here a scripted one."""

import json

import pytest

from support.model_server import call, say

COUNT = {"id": "count", "db": "shop", "question": "How many orders?",
         "gold_sql": "SELECT count(*) FROM orders"}
GERMAN = {"id": "german", "db": "shop", "question": "Who is German?", "evidence": "Germany is DE.",
          "gold_sql": "SELECT name FROM customers WHERE country = 'DE'",
          "gold_sql_alternatives": ["SELECT id FROM customers WHERE country = 'DE'"]}


@pytest.fixture
def evaluate(dbagent, shop, model, tmp_path):
    shop.rename(tmp_path / "shop.sqlite")

    def run(questions, *flags, status=0):
        text = questions if isinstance(questions, str) else "\n".join(map(json.dumps, questions))
        (tmp_path / "questions.jsonl").write_text(text)
        done = dbagent("eval", "questions.jsonl", "--databases", ".", "--json", *model.flags,
                       *flags, status=status)
        return json.loads(done.stdout) if status == 0 else done.stderr

    return run


def outcomes(report):
    return [result["outcome"] for result in report["results"]]


def test_agent_is_scored_on_its_last_rows(evaluate, model):
    model.script(call("query", sql="SELECT 4"), call("query", sql="SELECT 5"), say("Five."),
                 call("query", sql="SELECT country, id FROM customers WHERE id <> 2"),
                 say("Two of them."), say("Four, I guess."))
    report = evaluate([COUNT, GERMAN, COUNT, {**COUNT, "gold_sql": "SELECT * FROM nowhere"}])
    assert outcomes(report) == ["wrong", "right", "no_rows", "unscored"]
    assert (report["questions"], report["scored"], report["right"]) == (4, 3, 1)
    assert report["usage"] == {"input_tokens": 600, "output_tokens": 120, "cost": None}
    assert model.requests[3]["messages"][1]["content"] == "Who is German?\n\nGermany is DE."
    assert {request["temperature"] for request in model.requests} == {0}


def test_a_query_that_was_asked_for_is_run(evaluate, model):
    model.script(say("```sql\nSELECT count(id) FROM orders\n```"))
    report = evaluate([{**COUNT, "question": "Write a query that counts the orders"}])
    assert outcomes(report) == ["right"]


def test_baseline_is_one_prompt_without_repair(evaluate, model):
    model.script(say("```sql\nSELECT count(id) FROM orders\n```"), say("SELECT name FROM people"))
    report = evaluate([COUNT, GERMAN], "--baseline")
    assert outcomes(report) == ["right", "no_rows"]
    assert "people" in report["results"][1]["problem"]

    _, second = model.requests
    (message,) = second["messages"]
    assert "CREATE TABLE customers" in message["content"]
    assert message["content"].endswith("Who is German?\n\nGermany is DE.")
    assert second["temperature"] == 0 and "tools" not in second


def test_sample_depends_on_the_seed_and_not_on_the_order(evaluate, model):
    questions = [{**COUNT, "id": f"q{number}"} for number in range(20)]
    model.script(*[say("No idea.")] * 9)

    def drawn(given, *flags):
        return {result["id"] for result in evaluate(given, "--sample", 3, *flags)["results"]}

    first = drawn(questions)
    assert len(first) == 3
    assert drawn(questions[::-1]) == first != drawn(questions, "--seed", "other")


def test_silent_provider_is_no_score(evaluate, model):
    assert "does not reply" in evaluate([COUNT] * 10, status=1)
    assert len(model.requests) == 3


@pytest.mark.parametrize("line_end", ["\r\n\r\n", "\r"])
def test_file_as_other_systems_save_it(evaluate, model, line_end):
    model.script(say("SELECT 4"), say("SELECT 4"))
    assert evaluate("\ufeff" + (json.dumps(COUNT) + line_end) * 2, "--baseline")["right"] == 2


@pytest.mark.parametrize("questions, status, cause", [
    ("", 2, "holds no questions"),
    (json.dumps(COUNT) + "\n{oops", 2, "line 2"),
    ([{"question": "Why?"}], 2, "“gold_sql” is missing"),
    ([COUNT, {**COUNT, "db": "../shop"}], 2, "names a file in"),
    ([COUNT, {**COUNT, "db": "absent"}], 1, "does not exist"),
], ids=["empty", "no-json", "no-gold", "outside-the-folder", "no-database"])
def test_bad_questions_are_found_before_any_is_asked(evaluate, model, questions, status, cause):
    assert cause in evaluate(questions, status=status)
    assert model.requests == []
