"""The SQL editor and the workspace's tabs, through the real window."""

import sqlite3
import threading

import pytest
from gi.repository import GLib

from support.model_server import call, say
from support.postgres import psql, scratch_database

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
SCRIPT = "SELECT * FROM customers;\n\nSELECT * FROM orders;\nSELECT * FROM big_orders;"


@pytest.fixture
def window(launch, shop, model):
    return launch("--db", shop, *model.flags)


def open_sql(window, sql, action="win.open-sql"):
    window.activate(action, GLib.Variant("s", sql).print_(False))
    return find_editor(window, sql)


def run_sql(window, sql):
    return open_sql(window, sql, "win.run-sql")


def find_editor(window, sql):
    """Waits until the editor that is showing holds exactly this text."""
    return window.wait(lambda: next((editor for editor in window.search("SQL Editor")
                                     if editor.text == sql), None), f"an editor with {sql!r}")


def wait_rows(window, count):
    """Waits for the count beneath the grid."""
    window.wait(lambda: any(label.name.startswith(f"{count} row")
                            for label in window.search(role="label", containing=" row")),
                f"{count} rows")


def choose_file(window, button, path):
    window.find(button, "button")
    window.key("ctrl+l", "ctrl+a")
    window.type_path(path)
    window.click(button)


def count_orders(shop):
    return sqlite3.connect(shop).execute("SELECT count(*) FROM orders").fetchone()[0]


def test_run_a_statement_a_selection_and_a_script(window):
    open_sql(window, SCRIPT)
    window.key("ctrl+Home", "ctrl+Return")
    wait_rows(window, 3)
    window.key("Down", "Down", "ctrl+Return")
    wait_rows(window, 4)

    window.key("End", "Left")
    window.type(" LIMIT 1 ")
    window.key("ctrl+Return")
    wait_rows(window, 1)
    window.key("Home", *["shift+Right"] * len("SELECT * FROM orders"), "ctrl+Return")
    wait_rows(window, 4)

    window.key("F5")
    wait_rows(window, 2)
    window.point(window.find("Log", "label"))
    window.point(window.find(containing="Line 1 · 3 rows"))
    wait_rows(window, 3)


def test_an_error_is_underlined_and_handed_to_the_agent(window, model):
    editor = run_sql(window, "SELECT 'größe';\nSELECT nmae FROM customers;\nSELECT 3")
    window.find(containing="no such column: nmae")
    window.find(containing="stopped at statement 2 of 3, on line 2")
    assert editor.description == "Error on line 2, at “nmae”"

    model.script(call("query", sql="SELECT name FROM customers LIMIT 1"),
                 say("A typo.\n\n```sql\nSELECT name FROM customers\n```"))
    window.click("Fix with Agent")
    window.find(containing="A typo.")
    asked = model.requests[0]["messages"][-1]["content"]
    assert "SELECT nmae FROM customers" in asked and "no such column: nmae" in asked
    assert "größe" not in asked

    window.click("Open in Editor", within=window.find("SELECT name FROM customers").parent)
    find_editor(window, "SELECT name FROM customers")
    window.key("ctrl+Return")
    wait_rows(window, 3)

    for item, words in ("Explain", "step by step"), ("Optimize", "faster"), ("Fix", "is wrong"):
        model.script(say(f"Did {item}"))
        window.click("Ask")
        window.click(item)
        window.find(containing=f"Did {item}")
        asked = model.requests[-1]["messages"][-1]["content"]
        assert words in asked and "```sql\nSELECT name FROM customers\n```" in asked


def test_the_agent_does_not_take_the_tab_being_edited(window, model):
    hold = threading.Event()
    query = call("query", sql="SELECT * FROM orders")
    query.hold = hold
    model.script(query, say("Four of them"))
    window.ask("List the orders")
    open_sql(window, "SELECT 'mine'")
    hold.set()
    window.find(containing="Four of them")
    find_editor(window, "SELECT 'mine'")
    window.click("Show in Workspace")
    find_editor(window, "SELECT * FROM orders")


def test_completion_parameters_and_history(window):
    open_sql(window, "")
    window.type("SELECT * FROM cus")
    window.find("customers", within=window.find("SQL Editor"))
    window.key("Tab")
    window.type(" c JOIN orders o ON ")
    window.find("o.customer_id = c.id")
    window.key("Tab")
    window.type(" WHERE c.cou")
    window.find("country", within=window.find("SQL Editor"))
    window.key("Tab")
    window.type(" = :land")
    sql = "SELECT * FROM customers c JOIN orders o ON o.customer_id = c.id WHERE c.country = :land"
    find_editor(window, sql)

    window.key("ctrl+Return")
    field = window.find("Value of :land")
    field.set_text("DE")
    window.click("Run")
    wait_rows(window, 3)
    field.set_text("FR' OR 'a' = 'a")
    window.click("Run")
    window.find(containing="No Rows")

    run_sql(window, "SELECT 'newer'")
    wait_rows(window, 1)
    window.key("ctrl+h")
    window.find("SELECT 'newer'", within=window.find("Past Statements"))
    window.type("LAND")
    window.key("Return")
    find_editor(window, sql)


def test_on_a_server(launch):
    sleeping = ("SELECT count(*) FROM pg_stat_activity "
                "WHERE query = 'SELECT pg_sleep(601)' AND state = 'active'")
    with scratch_database("CREATE TABLE notes (id int)") as url:
        window = launch("--db", url)
        editor = open_sql(window, "SELECT 'größe', :first::int,\n  nmae FROM notes")
        window.find("Value of :first").set_text("1")
        window.click("Run")
        window.wait(lambda: editor.description == "Error on line 2, at “nmae”", "the error")

        run_sql(window, "SELECT pg_sleep(601)")
        window.wait(lambda: psql(url, sleeping) == "1", "its start")
        window.click("Stop")
        window.find("Stopped")
        assert psql(url, sleeping) == "0"
        window.close()


def test_statements_that_do_not_finish(window, shop):
    run_sql(window, ENDLESS)
    window.find("Running…")
    window.key("Escape")
    window.find("Stopped")

    run_sql(window, "SELECT *\u00a0FROM orders")
    window.find(containing="no-break spaces")

    run_sql(window, "DELETE FROM orders")
    window.find("Safety Settings…", "button")
    assert count_orders(shop) == 4


def test_writes_are_confirmed_and_a_transaction_shows(launch, shop):
    window = launch("--db", shop, "--allow-writes")
    run_sql(window, "BEGIN; DELETE FROM orders")
    window.find(containing="It has no WHERE")
    window.click("Run Anyway")
    window.find(containing="4 rows changed")
    window.click("Roll Back")
    window.wait_gone("A transaction is open")
    assert count_orders(shop) == 4

    run_sql(window, "BEGIN; INSERT INTO orders (id) VALUES (9)")
    window.click("Commit")
    window.wait_gone("A transaction is open")
    assert count_orders(shop) == 5


def test_files(window, tmp_path):
    path = tmp_path / "monthly.sql"
    path.write_bytes("-- größe\r\nSELECT * FROM orders;\r\n".encode("cp1252"))
    open_sql(window, "SELECT 'draft'")
    window.key("ctrl+s")
    choose_file(window, "Save", tmp_path / "draft.sql")
    window.find("draft.sql", "label")
    assert (tmp_path / "draft.sql").read_text() == "SELECT 'draft'\n"

    window.key("ctrl+shift+o")
    choose_file(window, "Open", path)
    window.find("SQL Editor", containing="-- größe")
    window.key("ctrl+End", "Return")
    window.type("-- more")
    window.find("• monthly.sql")
    window.key("ctrl+s")
    window.wait_gone("• monthly.sql")
    assert path.read_bytes() == "-- größe\r\nSELECT * FROM orders;\r\n-- more\r\n".encode("cp1252")


def test_a_long_file_from_the_command_line(launch, shop, tmp_path):
    text = "-- größe €\n" * 3000 + "SELECT * FROM orders"
    (tmp_path / "LONG.SQL").write_text(text)
    window = launch("--db", shop, "LONG.SQL")
    find_editor(window, text)
    window.click("Run")
    wait_rows(window, 4)


def test_tabs_survive_a_restart(window, launch, shop):
    open_sql(window, "SELECT 'closed'")
    window.activate("win.show-structure", "('main', 'orders')")
    window.find(containing="orders_placed")
    open_sql(window, "SELECT * FROM orders WHERE id > :least")
    window.find("Value of :least").set_text("3")
    window.key("alt+1")
    find_editor(window, "SELECT 'closed'")
    window.key("ctrl+w")
    window.find("Closed a tab with unsaved text")
    window.key("alt+2")
    window.find("Value of :least")
    window.close()

    window = launch("--db", shop)
    assert window.find("Value of :least").text == "3"
    window.click("Run")
    wait_rows(window, 1)
    window.key("alt+1")
    window.find(containing="orders_placed")
    window.key("ctrl+shift+t")
    find_editor(window, "SELECT 'closed'")


def test_a_table_page(launch, shop):
    with sqlite3.connect(shop) as database:
        database.execute('CREATE TABLE "a ""b"" <c>" AS SELECT * FROM orders')
    window = launch("--db", shop, "--table", 'a "b" <c>')
    wait_rows(window, 4)
    with sqlite3.connect(shop) as database:
        database.execute('DELETE FROM "a ""b"" <c>" WHERE id = 1')
    window.click("Reload Rows")
    wait_rows(window, 3)
    window.click("Edit as Query")
    find_editor(window, 'SELECT * FROM "a ""b"" <c>"')
    wait_rows(window, 3)


def test_find_replace_and_format(window):
    open_sql(window, "select id from orders where id > 1")
    window.key("ctrl+f")
    window.find("Find in Query").set_text("id")
    window.find(containing="of 2")
    window.find("Replace With").set_text("total")
    window.click("Replace All")
    window.click("Close Search")
    window.wait_gone("Close Search")
    window.key("ctrl+End", "ctrl+shift+f")
    find_editor(window, "SELECT total\nFROM orders\nWHERE total > 1")
