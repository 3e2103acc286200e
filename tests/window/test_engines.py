"""Engines beyond SQL in the window: their forms, and documents."""

import json
import os

import pytest

from support.grid import Grid
from support.mongodb import scratch_database

ORDERS = """db.orders.insertMany([
  {_id: 1, total: NumberDecimal("19.90"), customer: {name: "Ada", home: {town: "Oslo"}},
   items: [{sku: "a", n: 9007199254740993}]},
  {_id: 2, note: "gift"}])"""


@pytest.fixture
def url(dbagent):
    with scratch_database(dbagent, ORDERS, "db.orders.createIndex({total: -1})") as made:
        yield made


def open_form(window):
    window.activate("win.connect")
    return window.wait(lambda: next(iter(window.root.children[1:]), None), "the dialog")


def list_fields(window, dialog):
    return {node.name: node for node in window.search(role="text box", within=dialog)}


def test_the_form_has_each_engines_own_rows(launch):
    window = launch()
    dialog = open_form(window)
    pasted = window.find("Paste a URL", "text box", within=dialog)

    def paste(url, row):
        pasted.set_text(url)
        window.find(row, "text box", within=dialog)
        return list_fields(window, dialog)

    fields = paste("mongodb://a:1,b:2/shop?authsource=admin&tls=true", "Replica Set")
    assert fields["Authentication Database"].text == "admin"
    window.find("MongoDB Has No Read-Only Mode", within=dialog)
    fields["Replica Set"].set_text("rs0")
    saved = "mongodb://a:1/shop?authSource=admin&hosts=b:2&replicaSet=rs0&sslmode=verify-full"
    window.wait(lambda: pasted.text == saved, "the URL to follow")

    fields = paste("mongodb+srv://me@cluster.example/shop", "Cluster Address")
    assert not any(name.startswith("Port") or name == "Replica Set" for name in fields)

    paste("sqlserver://me@db.example/shop?encrypt=strict", "Instance")
    window.click("Trust Any Certificate", within=dialog)
    window.wait(lambda: pasted.text.endswith("?encrypt=strict&trustServerCertificate=true"))

    paste("postgres://db.example/shop", "Host or Socket")
    assert not any(window.search(containing="No Read-Only Mode", within=dialog))


def test_a_row_is_its_whole_document_in_the_details(launch, url):
    window = launch("--db", url, "--table", "orders")
    grid = Grid(window, "2 rows")
    window.key("Right", "Right", "Right")
    grid.expect_cursor("customer.home.town: Oslo, row 1")

    window.key("Return")
    window.point(grid.find("Document"))
    shown = grid.find("Cell Value", containing='"town"')
    assert json.loads(shown.text, parse_float=str) == {
        "_id": 1, "total": "19.90", "customer": {"name": "Ada", "home": {"town": "Oslo"}},
        "items": [{"sku": "a", "n": 9007199254740993}]}

    window.activate("win.show-safety")
    window.find("MongoDB Has No Read-Only Mode")
    window.find("The Database Account Can Change Data")


def test_what_the_engine_cannot_give_is_left_out(launch, environment, tmp_path, shop):
    if "DBA_TEST_ODBC_SQLITE" not in os.environ:
        pytest.skip("no ODBC driver for SQLite")
    (tmp_path / "odbc.ini").write_text(f"[shop]\nDriver = SQLite3\nDatabase = {shop}\n")
    environment["ODBCINI"] = str(tmp_path / "odbc.ini")

    window = launch("--db", "odbc://shop")
    window.activate("win.show-structure", "('', 'customers')")
    window.find("Columns")
    assert not any(window.search("Copy Definition"))
    assert not any(window.search(containing="is not available"))

    assert not any(window.search("Health"))
    window.activate("win.open-sql", repr("SELECT 1"))
    page = window.find("SQL Editor")
    while "query.run" not in page.actions:
        page = page.parent
    assert not {"query.plan", "query.analyze"} & set(page.actions)


def test_the_trees_menu_speaks_the_engines_language(launch, url):
    window = launch("--db", url)
    window.point(window.find("orders", "tree item"), button=3)
    window.find("New Query")
    assert not any(window.search("Import Rows…"))
    window.click("New Query")
    window.find(role="text box", containing=".orders.find({}).limit(100)")


def test_the_values_of_a_nested_field_are_counted(launch, url):
    window = launch("--db", url)
    window.find("orders", "tree item")
    window.key("ctrl+k")
    window.type("town")
    window.point(window.find("customer.home.town", "tree item"), button=3)
    window.find("Count Each Value")
    window.click("Count Each Value")
    window.find(role="text box", containing='"$customer.home.town"')
    Grid(window, "2 rows")


def test_a_parameter_by_name_in_a_filter(launch, url):
    window = launch("--db", url)
    window.find("orders", "tree item")
    window.activate("win.run-sql", "'db.orders.find({_id: {$lte: :last}})'")
    window.find("Value of :last").set_text("2")
    window.click("Run")
    Grid(window, "2 rows")
