"""A conversation about several databases, and data files, through the real window."""

import json
import os

import pytest

from support.grid import Grid
from support.model_server import call, say

VISITS = "customer,page,seconds\n1,home,0.1\n1,cart,0.2\n2,home,7\n"
JOINED = ("SELECT name, sum(seconds) AS seconds FROM result_1 JOIN result_2 ON customer = id "
          "GROUP BY name ORDER BY name")


def test_a_second_database_joins_the_conversation(launch, dbagent, shop, model, tmp_path):
    (tmp_path / "visits.csv").write_text(VISITS)
    dbagent("db", "add", "web", "visits.csv")
    window = launch("--db", shop, *model.flags)
    window.click("Databases in This Conversation")
    web = window.find("web", "checkbox")
    window.wait(lambda: web.has("focused") or window.key("Tab"), "the focus")
    window.key("space")
    window.key("Escape")
    window.find("Ask about shop, web")

    model.script(call("query", sql="SELECT id, name FROM customers", database="shop"),
                 call("query", sql="SELECT * FROM visits", database="web"),
                 call("combine", sql=JOINED), say("Birch Ltd stayed longest: 7 seconds."))
    window.ask("Which customer stayed longest?")
    chat = window.find("Conversation")
    window.find(containing="stayed longest:", within=chat)
    window.find("From shop + web")
    assert "| Alder Ltd | 0.3 |" in model.requests[-1]["messages"][-1]["content"]
    assert not any(window.search("Open in Editor", within=chat))

    window.click("Combine", within=chat)
    window.find("result_2: 3 rows from web")
    window.activate("win.new-conversation")
    window.find("Ask about shop")
    window.activate("win.open-conversation", repr("last"))
    window.find("Ask about shop, web")


def test_databases_named_together_share_the_conversation(launch, shop, model, tmp_path):
    (tmp_path / "visits.csv").write_text(VISITS)
    window = launch("--db", shop, "--db", "visits.csv", *model.flags)
    window.find("Ask about shop, visits")
    model.script(call("query", sql="SELECT max(seconds) FROM visits", database="visits"),
                 say("The longest took 7 seconds."))
    window.ask("How long was the longest visit?")
    window.find(containing="The longest took")
    assert "| 7" in model.requests[-1]["messages"][-1]["content"]


def test_a_csv_file_that_is_saved_again_is_read_again(launch, tmp_path):
    (tmp_path / "visits.csv").write_text(VISITS)
    window = launch("visits.csv", "--table", "visits")
    Grid(window, "3 rows")
    (tmp_path / "visits.csv").write_text(VISITS + "3,home,1\n")
    window.activate("win.run-sql", repr("SELECT * FROM visits"))
    Grid(window, "4 rows")


@pytest.mark.skipif("DBAGENT_DUCKDB_LIBRARY" not in os.environ, reason="libduckdb is not installed")
def test_json_that_is_no_plan_opens_as_data(launch, tmp_path):
    (tmp_path / "events.json").write_text(json.dumps([{"id": 1, "tags": ["a"]}, {"id": 2}]))
    window = launch("events.json")
    window.find("Open as Data")
    window.click("Open as Data")
    window.find("Ask about events")
    window.activate("win.run-sql", repr("FROM events"))
    Grid(window, "2 rows")
