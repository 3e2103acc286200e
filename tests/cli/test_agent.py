"""The agent's loop, against a scripted model and a real database."""

import json
import sqlite3

import pytest

from support.model_server import Reply, call, say

COUNT = "SELECT count(*) AS n FROM orders"


@pytest.fixture
def ask(dbagent, shop, model):
    def run(*flags, question="How many orders?", status=0):
        done = dbagent("ask", question, "--db", shop, "--json", *model.flags, *flags, status=status)
        return json.loads(done.stdout) if status == 0 else done.stderr

    return run


def system(request):
    return request["messages"][0]["content"]


def offered(request):
    return {tool["function"]["name"] for tool in request["tools"]}


def results(request):
    return [message["content"] for message in request["messages"] if message["role"] == "tool"]


def outcomes(response):
    return [(made["name"], made["ok"]) for made in response["tool_calls"]]


def test_simple_question_takes_two_calls(ask, model):
    model.script(call("query", sql=COUNT), say("There are 4 orders."))
    response = ask()
    first, second = model.requests
    assert "customer_id INTEGER REFERENCES customers(id)" in system(first)
    assert second["messages"][:2] == first["messages"]
    assert results(second) == ["| n |\n| 4 |\n(1 row)"]
    assert (response["answer"], response["query"], response["data"]) == (
        "There are 4 orders.", COUNT, [{"n": 4}])
    assert response["usage"] == {"input_tokens": 200, "output_tokens": 40, "cost": None}


def test_writing_is_offered_only_when_allowed(ask, model):
    model.script(say("Hello."), say("Hello."))
    ask()
    ask("--allow-writes")
    assert offered(model.requests[1]) - offered(model.requests[0]) == {"execute"}


def test_prompt_has_nothing_out_of_scope(ask, model):
    model.script(say("Hello."))
    ask("--scope", "orders")
    assert "orders" in system(model.requests[0])
    assert "customers" not in json.dumps(model.requests[0])


def test_large_schema_gives_the_likely_tables(ask, model, shop):
    with sqlite3.connect(shop) as database:
        database.executescript("BEGIN;" + "".join(
            f"CREATE TABLE aux_{i} (id, label);" for i in range(2000)) + "COMMIT")
    model.script(say("Hello."))
    ask()
    prompt = system(model.requests[0])
    assert "CREATE TABLE orders" in prompt and "CREATE TABLE customers" in prompt
    assert "more tables are not described" in prompt and len(prompt) < 30_000


@pytest.mark.parametrize("mistake, told", [
    (call("query", sql="SELECT totl FROM orders"), "totl"),
    (call("query", sql="DELETE FROM orders"), "DELETE"),
    (call("run", sql=COUNT), 'no tool named "run"'),
    (Reply(calls=[("query", '{"sql": "SELECT')]), "not a JSON object"),
], ids=["wrong-column", "refused", "unknown-tool", "cut-arguments"])
def test_model_repairs_a_failed_call(ask, model, mistake, told):
    model.script(mistake, call("query", sql=COUNT), say("Four."))
    response = ask()
    assert told in results(model.requests[1])[0]
    assert [ok for _, ok in outcomes(response)] == [False, True]
    assert response["data"] == [{"n": 4}]


def test_parallel_calls_are_answered_in_order(ask, model):
    model.script(Reply(calls=[("query", json.dumps({"sql": f"SELECT {i}0 AS n"})) for i in (1, 2)]),
                 say("Done."))
    ask()
    reply, *answers = model.requests[1]["messages"][2:]
    assert [answer["tool_call_id"] for answer in answers] == [c["id"] for c in reply["tool_calls"]]
    assert [text.splitlines()[1] for text in results(model.requests[1])] == ["| 10 |", "| 20 |"]


def test_last_round_is_kept_for_the_answer(ask, model):
    model.script(*[call("query", sql=COUNT)] * 3)
    assert "after 3 rounds" in ask("--max-rounds", 3, status=1)
    assert [request.get("tool_choice") == "none" for request in model.requests] == [
        False, False, True]


def test_call_left_open_is_closed_and_not_run(ask, model):
    model.script(call("query", sql=COUNT), say("Hello."))
    ask("--max-rounds", 1, status=1)
    ask("--resume", "last")
    assert "interrupted" in results(model.requests[1])[0]


@pytest.mark.parametrize("text", [
    f"```sql\n{COUNT};\n```",
    f"Here is the query:\n\n```\n{COUNT}\n```\nIt gives 99.",
    f"```sql\n{COUNT}",
    COUNT,
    f"The query is: {COUNT};",
    json.dumps({"sql": COUNT}),
    json.dumps({"answer": json.dumps({"sql": COUNT})}),
    json.dumps({"name": "query", "arguments": {"sql": COUNT}}),
    "<tool_call>%s</tool_call>" % json.dumps([{"name": "query", "parameters": {"sql": COUNT}}]),
    "```json\n%s\n```" % json.dumps({"function": {"name": "query",
                                                  "arguments": json.dumps({"sql": COUNT})}}),
])
def test_call_written_as_text_is_run(ask, model, text):
    model.script(say(text), say("Four."))
    response = ask()
    assert outcomes(response) == [("query", True)] and response["data"] == [{"n": 4}]
    assert "99" not in model.requests[1]["messages"][2].get("content", "")


@pytest.mark.parametrize("text", [
    "Select the table that you mean.",
    'A row looks like {"name": "Alder Ltd"}.',
    "A join matches the rows of two tables by a key. " * 10 + f"\n```sql\n{COUNT}\n```",
], ids=["prose", "json", "lesson"])
def test_other_text_is_the_answer(ask, model, text):
    model.script(say(text))
    response = ask()
    assert response["answer"] == text and response["tool_calls"] == []


def test_query_quoted_in_the_answer_is_not_run_again(ask, model):
    model.script(call("query", sql=COUNT), say(f"Four:\n```sql\n{COUNT}\n```"))
    assert outcomes(ask()) == [("query", True)]


@pytest.mark.parametrize("reply, message", [
    (say(""), "empty reply"),
    (say("There are", breaks_off=True), "broke off"),
], ids=["empty", "broken"])
def test_reply_without_an_answer_fails(ask, model, reply, message):
    model.script(reply)
    assert message in ask(status=1)


def test_long_conversation_is_summarized_before_it_overflows(ask, model):
    model.script(say("Lengthy. " * 60_000), say("They asked about orders."), say("Still four."))
    ask()
    assert ask("--resume", "last", question="And now?")["answer"] == "Still four."
    sent = json.dumps(model.requests[2]["messages"])
    assert "They asked about orders." in sent and "And now?" in sent and "Lengthy" not in sent


def test_refused_length_is_summarized_and_retried(ask, model):
    too_long = Reply("This model's maximum context length is 4096 tokens.", status=400)
    model.script(say("Four."), too_long, say("They asked about orders."), say("Still four."))
    ask()
    assert ask("--resume", "last", question="And now?")["answer"] == "Still four."


def test_answer_about_a_quoted_query_is_not_run(ask, model):
    fixed = f"The table is called orders:\n```sql\n{COUNT}\n```\nNothing else changes."
    model.script(say(fixed))
    response = ask(question="Fix this:\n```sql\nSELECT count(*) AS n FROM order\n```")
    assert (response["answer"], response["tool_calls"]) == (fixed, [])
