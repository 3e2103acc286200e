"""The conversation, through the real window against a scripted model."""

import json
import sqlite3
import threading

import pytest

from support.model_server import call, say
from support.postgres import scratch_database

SPENDERS = ("SELECT c.name, c.email, sum(o.total) AS spent FROM customers c "
            "JOIN orders o ON o.customer_id = c.id GROUP BY c.id ORDER BY spent DESC")
JOINED = ("SELECT sum(o.total) FROM orders o JOIN customers c ON c.id = o.customer_id "
          "JOIN orders other ON other.customer_id = c.id")
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"


@pytest.fixture
def window(launch, shop, model):
    opened = launch("--db", shop, *model.flags)
    opened.find("What is in this database?", "button")
    return opened


def in_chat(window, text):
    return window.find(containing=text, within=window.find("Conversation"))


def answer(window, model, question, text):
    model.script(say(text))
    window.ask(question)
    in_chat(window, text)
    window.find("Send", "button")


def enter(window, text):
    window.type(text)
    window.key("Return")


def wait_typed(window, text):
    composer = window.find("Question")
    window.wait(lambda: composer.text == text, f"{text!r} in the composer")


def read_clipboard(window):
    return window.desktop.run("sh", "-c", "xclip -out -selection clipboard || true")


def said_by_person(request):
    return [message["content"] for message in request["messages"] if message["role"] == "user"]


def test_an_answer_shows_its_work(window, model):
    model.script(call("query", sql=SPENDERS),
                 say("**Alder** leads <b>easily</b>.\n\n| Who | Spent |\n|-|-|\n| Birch | 75.25 |\n"
                     "\n```sql\nSELECT 'from the answer'\n```", reasoning="Sum the orders."))
    window.click("Rank customers by the total of their orders")
    in_chat(window, "Alder leads <b>easily</b>.")
    in_chat(window, "75.25")
    in_chat(window, "3 rows")
    window.find(containing="240 tokens · cost unknown")
    assert not any(window.search(containing="Sum the orders."))

    window.click("Reasoning")
    in_chat(window, "Sum the orders.")
    window.click("Query", within=window.find("Conversation"))
    in_chat(window, SPENDERS)
    in_chat(window, "Hidden from the model: email")

    window.click("Open in Editor", within=in_chat(window, "from the answer").parent)
    window.find(role="text box", containing="SELECT 'from the answer'")

    window.click("Show What Was Sent")
    window.find(containing=f"to 127.0.0.1:{model.server_port}")
    window.find(containing="Request 2 of 2")
    window.click("Previous Request")
    window.point(window.find("Raw JSON"))
    shown = window.find(containing='{"model":', within=window.find("Request Body")).text
    sent = json.dumps(model.requests[0], separators=(",", ":"), ensure_ascii=False)
    assert sent.startswith(shown)


def test_figures_lead_to_their_cells(window, launch, shop, model):
    def expect_cursor(text):
        grid = window.find("Results", within=window.find("Result View"))
        window.wait(lambda: text in grid.description, f"the cursor to be at {text!r}")

    model.script(call("query", sql=SPENDERS),
                 say("$75.25 is what Birch spent, and Alder 151, which is 99% of it."))
    window.ask("Who spent what?")
    in_chat(window, "This figure is in no result: 99%")
    window.find("Send", "button")
    window.point(in_chat(window, "is what Birch spent"), at=(20, 10))
    expect_cursor("75.25")
    window.click("Mark as Right")

    model.script(call("query", sql=JOINED), say("That makes 388.25."))
    window.ask("Who spent what in all?")
    in_chat(window, "the join repeats each row of “orders”")
    window.close()

    window = launch("--db", shop, "--resume", "last", *model.flags)
    in_chat(window, "the join repeats each row of “orders”")
    window.wait(lambda: window.find("Mark as Right").has("pressed"), "the mark to come back")
    window.point(in_chat(window, "is what Birch spent"), at=(100, 10))
    window.key("Tab", "Return")
    expect_cursor("150.5")


def test_a_role_shapes_the_turn(window, model):
    def choose(*items, button="Role and Format"):
        window.click(button)
        for item in items:
            window.click(item)

    model.script(call("query", sql=SPENDERS), say("Here they are"))
    window.ask("Show me the customers")
    in_chat(window, "Guessed from “show")
    in_chat(window, "Here they are")
    window.find("Send", "button")

    model.script(call("query", sql=SPENDERS), say("In a frame"))
    choose("Data Scientist", button="Answer for Another Role")
    in_chat(window, "Documentation")
    assert in_chat(window, "In a frame").extents[1] > window.find("Conversation").extents[1]
    window.click("Copy as Python")
    window.wait(lambda: "Alder Ltd" in read_clipboard(window), "the program on the clipboard")

    model.script(call("query", sql=SPENDERS), say("Words nobody wants"))
    choose("Format", "Data Only")
    window.find("Automatic · Data Only")
    window.ask("Once more")
    window.find("Explanation", within=window.find("Conversation"))
    assert not any(window.search(containing="Words nobody wants"))
    window.click("Explanation", within=window.find("Conversation"))
    in_chat(window, "Words nobody wants")

    window.ask("/role developer")
    window.find("Developer · Data Only")


def test_each_answer_opens_its_own_plan(window, model):
    window.ask("/role database_admin")
    wait_typed(window, "")
    for table in ("customers", "orders"):
        window.activate("new-conversation")
        model.script(call("query", sql=f"SELECT * FROM {table}"), say(f"All the {table}"))
        window.ask(f"Show me the {table}")
        in_chat(window, f"All the {table}")
        window.click("Open in Plan Viewer")
        window.find(containing="Graph of a plan")
        window.click("Table of Steps")
        window.find(containing=table, within=window.find("Steps of the Plan"))


def test_a_conversation_without_routes_or_checks_shows(dbagent, launch, shop, model, tmp_path):
    model.script(call("query", sql=SPENDERS), say("Alder spent 150.5"))
    dbagent("ask", "Who spent most?", "--db", shop, *model.flags)
    with sqlite3.connect(tmp_path / "home/.local/share/dbagent/store.db") as store:
        store.execute("UPDATE steps SET step = json_remove(step, '$.route', '$.parts', '$.review')")

    window = launch("--db", shop, "--resume", "last", *model.flags)
    in_chat(window, "Alder spent 150.5")
    window.find("Mark as Right")
    assert not any(window.search("Answer for Another Role"))


def test_a_report_opens_in_a_tab(window, model):
    model.script(call("data_dictionary"), say("It is beside this"))
    window.ask("Write it all up")
    in_chat(window, "It is beside this")
    window.point(window.find("Search the Dictionary"))
    window.key("ctrl+w")
    window.wait_gone("Search the Dictionary")
    window.click("Open in Workspace")
    window.find("Search the Dictionary")


def test_stop_and_retry(window, model):
    hold = threading.Event()
    model.script(call("query", sql=ENDLESS), say("Half a thought", hold=hold), say("All of it"))
    window.ask("Count for ever")
    in_chat(window, "WITH RECURSIVE")
    window.click("Stop")
    in_chat(window, "Stopped before an answer")

    window.click("Retry")
    in_chat(window, "Half a thought")
    window.key("Escape")
    window.click("Retry")
    in_chat(window, "All of it")
    hold.set()
    assert not any(window.search(containing="Half a thought"))
    assert len(said_by_person(model.requests[-1])) == 1


def test_failures_name_their_cause_and_keep_the_question(window, model):
    model.script(say("no such model <here>", status=404), say("It began", breaks_off=True),
                 say("Four orders"))
    model.models.append("other")
    window.ask("How many orders?")
    in_chat(window, "no such model <here>")
    window.click("Retry")
    in_chat(window, "It began")
    window.ask("/model other")
    window.find(containing="other ·")
    window.click("Retry")
    in_chat(window, "Four orders")
    assert "How many orders?" in said_by_person(model.requests[-1])[-1]
    assert model.requests[-1]["model"] == "other"


def test_without_a_model(launch, shop, environment):
    del environment["OLLAMA_BASE_URL"]  # which would choose a provider
    window = launch("--db", shop)
    window.find("No Model Set Up")
    window.ask("Anyone there?")
    in_chat(window, "Set Up a Model…")
    window.find(containing="Anyone there?")

    window.ask("List the tables")
    in_chat(window, "Made without a model")
    window.click("Edit Question")
    window.find("Question", containing="List the tables")
    window.ask("Describe the orders table")
    in_chat(window, "customer_id")
    window.click("Edit Question")
    window.find("Question", containing="Describe the orders table")
    window.ask("Who spent most?")
    in_chat(window, "Set Up a Model…")
    in_chat(window, "customer_id")


def test_a_write_waits_for_approval(launch, shop, model):
    def count():
        return sqlite3.connect(shop).execute("SELECT count(*) FROM orders").fetchone()[0]

    window = launch("--db", shop, "--allow-writes", *model.flags)
    window.find("What is in this database?", "button")
    delete = call("execute", sql="DELETE FROM orders WHERE id = 4")
    model.script(delete, delete, say("Left alone"), delete, say("Deleted"))
    window.ask("Drop order 4")
    window.find("Approve", "button")
    window.click("Stop")
    window.click("Retry")
    window.click("Deny")
    in_chat(window, "Left alone")
    assert count() == 4

    window.ask("Really")
    window.click("Approve")
    in_chat(window, "Deleted")
    assert count() == 3


def test_an_account_that_can_write_is_pointed_out(launch, shop):
    with scratch_database("CREATE TABLE notes (id int)") as url:
        window = launch("--db", url)
        window.find("Account can write")
        assert "can change data" in window.find("Safety Mode").description
        window.activate("win.open-database", f"'{shop}'")
        window.find("Ask about shop")
        assert not any(window.search("Account can write"))
        window.close()


def test_a_narrow_status_line_moves_whole_items_down(launch, model):
    with scratch_database("CREATE TABLE notes (id int)") as url:
        model.script(say("Hello."))
        window = launch("--db", url, *model.flags)
        window.find("Account can write")
        one_line = window.find("Safety Mode").extents[3]
        window.ask("Hello")
        in_chat(window, "Hello.")
        window.resize(380, 700)

        mode, usage = window.find("Safety Mode"), window.find("Usage and Requests")
        window.wait(lambda: usage.extents[1] >= mode.extents[1] + one_line, "a second line")
        assert mode.extents[3] == usage.extents[3] == one_line


def test_edit_and_answer_again(window, model):
    answer(window, model, "First question", "First answer")
    answer(window, model, "Second question", "Second answer")
    model.script(say("Better answer"), say("Third try"))

    window.find("Question").set_text("half typed")
    window.click("Edit Question")
    wait_typed(window, "First question")
    window.ask("Better question")
    in_chat(window, "Better answer")
    wait_typed(window, "half typed")
    assert not any(window.search(containing="Second answer"))

    window.click("Answer Again")
    in_chat(window, "Third try")
    sent = json.dumps(model.requests[-1])
    assert "Better question" in sent
    assert "First question" not in sent and "Better answer" not in sent


def test_the_composer(window, model):
    model.models.append("other")
    model.script(say("Noted"))
    window.point(window.find("Question"))
    window.type("Count @cus")
    window.find("@customers")
    window.key("Tab", "shift+Return")
    enter(window, "please")
    in_chat(window, "Noted")
    assert "Count @customers \nplease" in said_by_person(model.requests[0])[-1]

    window.type("unsent")
    window.key("Up")
    wait_typed(window, "Count @customers \nplease")
    window.key("Down")
    wait_typed(window, "unsent")

    window.ask("/nonsense")
    in_chat(window, "/nonsense")
    wait_typed(window, "/nonsense")
    window.key("ctrl+a")
    enter(window, "/mo")
    enter(window, "other")
    window.find(containing="other ·")
    answer(window, model, "And now?", "From the other")
    assert [request["model"] for request in model.requests] == ["scripted", "other"]

    enter(window, "/clear")
    window.find("What is in this database?", "button")


def test_a_link_asks_before_it_opens(window, model):
    model.script(say(f"[A harmless link that fills the line]({model.url}/leak?rows=1)"))
    window.ask("Link me")
    window.point(in_chat(window, "A harmless link"), at=(40, 10))
    window.find(containing=f"{model.url}/leak?rows=1")
    window.click("Cancel")


def test_saved_conversations(window, launch, shop, model, tmp_path):
    model.script(call("query", sql=SPENDERS), call("chart", kind="bar", title="Spent by each"))
    answer(window, model, "Who spends most?", "Alder does")
    window.activate("win.new-conversation")
    answer(window, model, "Any <b>refunds</b>?", "None at all")
    window.find("Question").set_text("half typed")
    window.close()

    window = launch("--db", shop, *model.flags)
    wait_typed(window, "half typed")
    window.point(window.find("Question"))
    window.key("Up", "Up")
    wait_typed(window, "Who spends most?")

    window.click("Chats")
    window.find("Any <b>refunds</b>?", "button")
    window.find("Search Conversations").set_text("Alder")
    window.wait_gone("Any <b>refunds</b>?")
    window.click("Who spends most?")
    in_chat(window, "Alder does")
    chart = window.find("Spent by each", "image", within=window.find("Conversation"))
    assert "Alder Ltd: spent 150.5" in chart.description
    window.click("Show in Workspace")
    window.find(role="text box", containing=SPENDERS)

    def choose(item):
        window.click("Conversation Menu")
        window.click(item)

    choose("Rename…")
    window.find("Title").set_text("Spending")
    window.click("Rename")
    window.find("Spending", "button")
    window.wait(lambda: len(list(window.search("Spending", "label"))) >= 2, "the header's title")

    choose("Export as Markdown…")
    window.find("Save", "button")
    window.key("ctrl+a")
    enter(window, f"{tmp_path}/out.md")
    window.wait(lambda: (tmp_path / "out.md").exists()
                and SPENDERS in (tmp_path / "out.md").read_text(), "the exported file")

    choose("Delete…")
    window.click("Delete")
    window.find("No Results Found")
    window.wait_gone(containing="Alder does")
