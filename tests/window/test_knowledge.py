"""Teaching the agent through the real window."""

import json
import threading

from support.model_server import call, say

COUNT = "SELECT count(*) FROM orders"
BY_MAIL = "SELECT id FROM customers WHERE email LIKE 'alder%'"


def save(window, **fields):
    dialog = window.wait(lambda: [node for node in window.root.children[1:]
                                  if any(window.search("Save", within=node))], "the dialog")[0]
    for name, text in fields.items():
        window.find(name, "text box", within=dialog).set_text(text)
    window.click("Save", within=dialog)


def choose_folder(window, button, verb, path):
    window.click(button)
    window.find(verb, "button")
    window.wait(lambda: window.desktop.run("xdotool", "getactivewindow") != window.id, "its focus")
    window.key("ctrl+l")
    window.type_path(f"{path}/")
    window.find(role="text box", containing=f"{path}/")
    window.click(verb)
    window.wait_gone(verb, "button")


def test_what_is_taught_reaches_the_model(launch, dbagent, shop, model, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/runbook.md").write_text("# Refunds\nA manager signs <them>.\n")
    dbagent("knowledge", "documents", "docs", "--db", shop)
    window = launch(shop, *model.flags)
    window.activate("win.show-knowledge")
    window.find("1 document, 1 passage")
    window.find("Description of the Database").set_text("Our web shop")

    window.click("Add Term")
    save(window, Term="Whale", Meaning="Spends <b>& more")
    glossary = window.find("Whale", "list item").parent
    window.click("Delete", within=glossary)
    window.wait(lambda: not any(window.search("Whale", within=glossary)), "the term to go")
    window.click("Undo")
    window.find("Spends <b>& more")

    window.point(window.find("orders", "tree item"), button=3)
    window.click("Add Note…")
    save(window, Note="One row a sale")
    window.find("One row a sale", "label")
    window.click("Edit", within=window.find("orders", "list item"))
    save(window, Note="One row a checkout")
    window.find("One row a checkout", "label")

    window.click("Add Term")
    save(window, Term="WHALE", Meaning="Another")
    window.find(containing="already an entry")
    window.click("Cancel")

    model.script(call("search_documents", query="refund"), say("A manager does."))
    window.ask("Who signs a whale's refund?")
    window.click("runbook.md · Refunds")
    window.find("A manager signs <them>.", "label")
    sent = json.dumps(model.requests[0])
    assert all(part in sent for part in ["Our web shop", "Spends <b>& more", "a checkout"])


def test_examples_are_imported_scored_and_run(launch, shop, model, tmp_path):
    (tmp_path / "team").mkdir()
    (tmp_path / "team/examples.jsonl").write_text(
        json.dumps({"question": "Mail to Alder", "gold_sql": BY_MAIL}))
    window = launch(shop, *model.flags)
    window.activate("win.show-knowledge")
    choose_folder(window, "Import…", "Import", tmp_path / "team")
    window.find(containing="may hold values of the masked customers.email")
    window.click("Add Example")
    save(window, Question="How many orders?", SQL=COUNT)
    window.find("2 examples")

    model.script(call("query", sql="SELECT 4"), say("Four."),
                 call("query", sql="SELECT 7"), say("Seven."))
    window.click("Score the Model")
    window.find("1 of 2 right (50%)")
    window.find(containing="480 tokens")
    window.find("SELECT 7", within=window.find("Missed Questions"))
    assert COUNT not in json.dumps(model.requests)

    held = threading.Event()
    model.script(call("query", sql="SELECT 4"), say("Four."), say("Well", hold=held))
    window.click("Score the Model")
    window.find(containing="Question 2 of 2")
    window.click("Stop Scoring")
    window.find("1 of 1 right · stopped with 1 to go")
    held.set()

    choose_folder(window, "Export…", "Export", tmp_path / "team")
    window.wait(lambda: COUNT in (tmp_path / "team/examples.jsonl").read_text(), "the export")
    window.click("Run Example", within=window.find("How many orders?", "list item"))
    window.find(containing="1 row")
