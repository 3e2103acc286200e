"""The schema tree and the Structure page, through the real window."""

import json
import sqlite3

from support.model_server import call, say


def line(window, name):
    return window.find(name, "tree item", within=window.find("Schema Tree"))


def wait_lines(window, *expected):
    tree = window.find("Schema Tree")
    window.wait(lambda: tuple(node.name for node in window.search(role="tree item", within=tree))
                == expected, f"the lines {expected}")


def choose(window, name, item):
    window.point(line(window, name), button=3)
    window.find(item)
    # Left there, the pointer would raise a tooltip over the next line.
    window.desktop.run("xdotool", "mousemove", 0, 0)
    window.click(item)
    window.wait_gone(item)


def test_opening_searching_and_refreshing(launch, shop):
    window = launch("--db", shop)
    wait_lines(window, "Tables", "customers", "orders", "Views", "big_orders")
    assert line(window, "orders").description == "4"

    window.point(line(window, "orders"))
    window.find(containing="4 rows")
    window.point(line(window, "orders"), at=(10, 10))
    window.find("placed", "tree item")
    window.key("Left", "Up", "Right")
    wait_lines(window, "Tables", "customers", "id", "name", "email", "country", "orders", "Views",
               "big_orders")

    window.type("placed")
    wait_lines(window, "big_orders", "placed", "orders", "placed")
    window.type("<b>")
    window.find("No Matches")
    window.key("Escape")

    with sqlite3.connect(shop) as database:
        database.execute('CREATE TABLE "<b>R&D</b>" (id)')
    window.click("Refresh Schema")
    wait_lines(window, "Tables", "<b>R&D</b>", "customers", "id", "name", "email", "country",
               "orders", "Views", "big_orders")
    choose(window, "<b>R&D</b>", "Ask About It…")
    window.wait(lambda: window.find("Question").text == 'In the table "<b>R&D</b>", ', "the draft")


def test_structure_leads_on_and_survives_narrowing(launch, shop):
    window = launch("--db", shop)
    choose(window, "customers", "Show Structure")
    window.find(containing="CREATE TABLE customers")
    window.find("Masked from the model", within=window.find("email", "list item"))

    window.point(window.find("orders", "list item", within=window.find("Referenced By", "list")))
    window.find("orders_placed", "list item")
    window.resize(400, 700)
    window.wait(lambda: window.frame.extents[2] <= 400, "a narrow window")
    window.activate("win.show-structure", "('main', 'customers')")
    name, kind = window.find("country", "label"), window.find("country", "list item")
    window.wait(lambda: window.find("TEXT", "label", within=kind).extents[1] > name.extents[1],
                "the type below the name")


def test_correcting_what_is_masked(launch, dbagent, shop, model):
    dbagent("db", "add", "shop", shop)
    window = launch("--db", "shop", *model.flags)
    window.point(line(window, "customers"), at=(10, 10))

    def wait_masked(column, masked):
        window.wait(lambda: line(window, column).description.startswith("Masked") == masked, column)

    wait_masked("email", True)
    choose(window, "name", "Mask from the Model")
    wait_masked("name", True)
    choose(window, "email", "Show to the Model")
    wait_masked("email", False)

    sql = "SELECT name, email FROM customers"
    model.script(call("query", sql=sql), say("All seen"))
    window.ask("Who are they?")
    window.find(containing="All seen")
    sent = json.dumps(model.requests)
    assert "alder@example.com" in sent and "Alder Ltd" not in sent

    window.close()
    later = dbagent("tool", "query", "--db", "shop", "--args", json.dumps({"sql": sql}))
    text = json.loads(later.stdout)["text"]
    assert "alder@example.com" in text and "Alder Ltd" not in text


def test_two_thousand_tables(launch, tmp_path):
    path = tmp_path / "large.db"
    sqlite3.connect(path).executescript("BEGIN;" + "".join(
        f"CREATE TABLE t{i} (id INTEGER PRIMARY KEY, c{i}x REFERENCES t{i // 3});"
        for i in range(2000)) + "COMMIT;")
    window = launch("--db", path)
    assert line(window, "Tables").description == "2000"
    window.find("Search Schema").set_text("c600x")
    wait_lines(window, "t600", "c600x")

    choose(window, "t600", "Show in Diagram")
    window.find("Diagram of 5 tables and 4 foreign keys")
    window.click("Show All Tables")
    canvas = window.find("Diagram of 2000 tables and 2000 foreign keys")
    assert canvas.description == "", "no table is selected, so no fan of lines is drawn"


def test_a_rows_menu_opens_every_time(launch, shop):
    window = launch(shop)
    for _ in range(3):
        window.point(window.find("customers", "tree item"), button=3)
        window.find("Add Note…", timeout=20)
        window.key("Escape")
        window.wait_gone("Add Note…")
