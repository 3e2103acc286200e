"""From a slow query to a measured fix, through the real window."""

import json
import sqlite3
import subprocess

import pytest
from gi.repository import GLib

from support.model_server import call, say
from support.postgres import psql, scratch_database

SLOW = "SELECT * FROM visits WHERE page = 7"
VISITS = """
CREATE TABLE visits (id integer PRIMARY KEY, page integer, seconds integer);
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
INSERT INTO visits SELECT i, i % 5000, i % 60 FROM n;
ANALYZE;
"""


@pytest.fixture
def visits(tmp_path):
    sqlite3.connect(tmp_path / "visits.db").executescript(VISITS)
    return tmp_path / "visits.db"


def list_indexes(path):
    rows = sqlite3.connect(path).execute("SELECT sql FROM sqlite_schema WHERE type = 'index'")
    return [sql for sql, in rows]


def open_tab(window, **state):
    window.activate("win.open-tab", GLib.Variant("s", json.dumps(state)).print_(False))


def test_by_hand(launch, dbagent, visits):
    window = launch("--db", visits)
    window.activate("win.open-sql", repr(SLOW))
    window.point(window.find("SQL Editor"))
    window.key("F7")
    window.find(containing="Reads the whole of “visits”")

    window.click("Find an Index…")
    window.find("It should help")
    statement = window.find("Index Statement")
    assert statement.text == "CREATE INDEX visits_page_idx ON visits (page)"
    statement.set_text("CREATE INDEX ON visits (seconds)")
    window.click("Try It")
    window.find("Unlikely to help")
    window.point(window.find("visits (page)", "label"))
    window.find("It should help")

    window.click("Create Index…")
    window.click("Safety Settings")
    window.click("Allow Writes")
    window.find(containing="Writes allowed")
    window.point(window.find("Create Indexes", "label"))
    window.find("Dry Run")
    window.key("Down", "Return")
    apply = ["tool", "apply_ddl", "--db", visits, "--args", json.dumps({"sql": statement.text})]
    window.wait(lambda: "Dry run" in dbagent(*apply, status=None).stdout)
    window.key("Escape")
    window.wait_gone(containing="Safety of")
    window.click("Create Index…")
    window.find(containing="Writes to “visits” wait", within=window.find(role="dialog"))
    assert list_indexes(visits) == []
    window.click("Create")
    window.find(containing="The query took")
    assert list_indexes(visits) == [statement.text]

    window.click("Compare Plans")
    window.find("After", "label")
    window.click("Table of Steps")
    window.find(containing="using visits_page_idx")


def test_through_the_agent(launch, model):
    with scratch_database(VISITS) as url:
        def list_definitions():
            return psql(url, "SELECT indexdef FROM pg_indexes WHERE indexname = 'by_page'")

        window = launch("--db", url, "--allow-writes", "--allow-ddl=on", *model.flags)
        model.script(call("explain_query", sql=SLOW, analyze=True),
                     call("propose_index", query=SLOW),
                     call("apply_ddl", sql="create index by_page on visits(page)", query=SLOW),
                     say("The index is in place."))
        window.ask(f"Why is this slow, and can you fix it? {SLOW}")
        window.find(containing="Create this index in")
        window.find(containing="CREATE INDEX CONCURRENTLY by_page ON public.visits (page)")
        assert list_definitions() == ""
        window.click("Approve")
        window.find(containing="The index is in place.")
        assert list_definitions().endswith("(page)")

        plan, proposal, outcome = [message["content"] for message in model.requests[-1]["messages"]
                                   if message["role"] == "tool"]
        assert "Seq Scan on visits" in plan
        assert "ON public.visits (page)" in proposal
        assert "Measured: " in outcome and "using by_page" in outcome
        window.find(containing="The index “by_page” was built. The query took")
        window.close()


def test_a_cancelled_build_leaves_nothing(launch):
    with scratch_database(VISITS) as url:
        window = launch("--db", url, "--allow-writes")
        open_tab(window, kind="index", index="CREATE INDEX by_page ON visits (page)")
        window.find("It can be built")
        with subprocess.Popen(["psql", "-XAtq", url], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              text=True) as writer:
            print("BEGIN; DELETE FROM visits WHERE id = 1 RETURNING id;", file=writer.stdin,
                  flush=True)
            writer.stdout.readline()
            window.click("Create Index…")
            window.click("Create")
            window.find(containing="waiting for writers")
            window.click("Cancel")
            window.wait(lambda: psql(url, "SELECT 1 FROM pg_stat_activity WHERE query LIKE "
                                          "'DROP INDEX%' AND datname = current_database()"))
        window.find(containing="The index was not built")
        assert psql(url, "SELECT count(*) FROM pg_class WHERE relname = 'by_page'") == "0"
        window.close()


def test_a_rewrite_is_checked(launch, visits):
    window = launch("--db", visits)
    open_tab(window, kind="rewrite", sql="SELECT id FROM visits WHERE id + 0 < 4")
    rewrite = window.find("Rewritten Query")
    for sql, expected in [("DELETE FROM visits", "not allowed"),
                          ("SELECT id FROM visits WHERE id < 6", "2 of its 5 rows"),
                          ("SELECT id FROM visits WHERE id < 4", "Same result")]:
        rewrite.set_text(sql)
        window.click("Compare")
        window.find(containing=expected)
    assert not any(window.search("Only in the Rewrite"))
    window.close()

    window = launch("--db", visits)
    window.find("Same result")
    assert window.find("Rewritten Query").text.endswith("id < 4")
