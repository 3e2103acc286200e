"""An analyst finds Sakila's monthly revenue by store, corrects the agent, and carries on later."""

import json
import shutil
import sqlite3

import openpyxl
import pytest

from support.files import find_dialog, has_focus, pick, save_as
from support.model_server import call, say

QUESTION = "What is the monthly revenue by store?"
REVENUE = ("SELECT strftime('%Y-%m', payment_date) AS month, store_id, sum(amount) AS revenue "
           "FROM payment JOIN {0} USING ({0}_id) GROUP BY 1, 2")
BY_CUSTOMER, BY_STAFF = REVENUE.format("customer"), REVENUE.format("staff")


def test_from_a_question_to_a_workbook_and_the_next_day(launch, model, shared_data, tmp_path):
    sakila = shutil.copyfile(shared_data / "samples/sakila.sqlite", tmp_path / "sakila.sqlite")
    window = launch(*model.flags)
    window.point(window.find("Open a File", "label"))
    pick(window, sakila)
    window.find("payment", "tree item")

    model.script(call("query", sql=BY_CUSTOMER), say("July is the peak."),
                 call("query", sql=BY_STAFF), say("July is still the peak."))
    window.ask(QUESTION)
    window.find("Mark as Right")
    window.ask("No, a payment belongs to the store of the staff member who took it.")
    window.wait(lambda: list(window.search("Mark as Right"))[1:], "the answer")[0].do("click")
    assert window.find("Question", "text box", within=find_dialog(window)).text == QUESTION
    window.click("Save", within=find_dialog(window))
    window.wait(lambda: [mark.has("pressed") for mark in window.search("Mark as Right")]
                == [False, True], "the mark")

    window.wait(lambda: has_focus(window), "the window")
    window.click("Export")
    window.click("Excel Workbook…")
    save_as(window, tmp_path / "revenue.xlsx")
    window.wait((tmp_path / "revenue.xlsx").exists, "the workbook")
    assert list(openpyxl.load_workbook(tmp_path / "revenue.xlsx").active.values) == [
        ("month", "store_id", "revenue"),
        *(pytest.approx(row, rel=1e-12) for row in sqlite3.connect(sakila).execute(BY_STAFF))]

    window.point(window.find("Chart", "tab"))
    assert "14003.5" in window.find("revenue by month and store_id").description

    window.close()
    window = launch(*model.flags)
    window.find("payment", "tree item")
    model.script(call("query", sql=BY_STAFF), say("As before."))
    window.ask("Show each store's revenue by month")
    window.find(containing="As before.")
    assert BY_STAFF in json.dumps(model.requests[-2])

    window.point(window.find("Chats", "tab"))
    window.point(window.find(QUESTION, "label"))
    window.find(containing="July is still the peak.")


def test_a_query_corrected_by_hand_replaces_the_example(launch, dbagent, model, shop):
    window = launch(shop, *model.flags)
    model.script(call("query", sql="SELECT count(*) FROM orders"), say("Four."))
    window.find("orders", "tree item")
    window.ask("How many buyers are there?")
    window.click("Mark as Right")
    window.wait(lambda: "FROM orders" in dbagent("knowledge", "list", "--db", shop).stdout)

    window.find("SQL Editor").set_text("SELECT count(*) FROM customers")
    window.click("Ask")
    window.click("Save as Example…")
    window.click("Save", within=find_dialog(window))
    window.wait(lambda: not window.find("Mark as Right").has("pressed"), "the old one to go")
    taught = dbagent("knowledge", "list", "--db", shop).stdout
    assert "How many buyers are there?" in taught and "FROM customers" in taught
