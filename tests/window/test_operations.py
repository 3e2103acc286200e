"""Importing, exporting, backing up and discovering, through the real window."""

import socket
from pathlib import Path

import pytest

from support.databases import run_sqlite
from support.desktop import wait_for
from support.files import drop, find_dialog, pick, save_as
from support.model_server import call, say

SALES = ("Sales by branch\r\n\r\nBranch;Postcode;Day;Units;Revenue\r\n"
         "Köln;50667;01/02/2025;12;1.234,50\r\nDresden;01067;03/04/2025;7;980,00\r\n")
ENDLESS = ("CREATE VIEW endless AS WITH RECURSIVE n (i) AS "
           "(SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n")


@pytest.fixture
def importing(launch, shop, tmp_path):
    def start(text, *flags):
        (tmp_path / "Sales.csv").write_text(text)
        window = launch(shop, *flags)
        window.wait(lambda: window.frame.name == "shop – DB Agent", "the database")
        window.activate("win.import-file", f"('sqlite://{shop}', b'{tmp_path}/Sales.csv')")
        return window, find_dialog(window)

    return start


def test_a_file_is_imported_as_the_person_says(importing, shop):
    window, dialog = importing(SALES, "--allow-writes")
    window.find(containing="could have the day or the month first", within=dialog)
    assert not window.find("Import", "button", within=dialog).has("sensitive")
    window.click("Day First", within=dialog)
    window.wait_gone(containing="could have the day")

    window.point(window.find("Whole Number", "label", within=dialog))
    window.key("Return")
    window.wait(lambda: not any(window.search("Whole Number", "label", within=dialog)), "the type")
    window.click("Import", within=dialog)
    window.find(containing="Imported 2 rows into “sales”")
    assert run_sqlite(shop, "SELECT *, typeof(Units) FROM sales") == (
        "Köln|50667|2025-02-01|12|1234.5|text\nDresden|01067|2025-04-03|7|980.0|text")


def test_writes_must_be_allowed_and_a_bad_row_adds_nothing(importing, shop):
    window, dialog = importing("id,name\n4,Deodar Ltd\n1,Elm Ltd\n")
    window.find("Table", "text box", within=dialog).set_text("customers")
    window.find(containing="Adds 2 rows", within=dialog)
    assert not window.find("Import", "button", within=dialog).has("sensitive")

    window.click("Safety…", within=dialog)
    window.click("Allow Writes")
    window.key("Escape")
    window.click("Import", within=dialog)
    window.find(containing="Line 3: UNIQUE constraint failed", within=dialog)
    assert run_sqlite(shop, "SELECT count(*) FROM customers") == "3"


def test_a_cancelled_import_leaves_no_table(importing, shop):
    window, dialog = importing("n\n" + "1\n" * 3_000_000, "--allow-writes")
    window.click("Import", within=dialog)
    window.wait(Path(f"{shop}-journal").exists, "the import to begin")
    window.key("Escape")
    window.find(containing="Nothing was imported")
    assert run_sqlite(shop, "SELECT count(*) FROM sqlite_schema WHERE name = 'sales'") == "0"


def test_a_dropped_file_can_be_asked_about(launch, shop, model, tmp_path):
    (tmp_path / "Sales.csv").write_text(SALES)
    window = launch(shop, *model.flags)
    window.find("customers")
    drop(window, tmp_path / "Sales.csv", until="The file opens by itself")

    window.click("Day First", within=find_dialog(window))
    window.wait(lambda: window.frame.name == "Sales – DB Agent", "the file to open")
    model.script(call("query", sql="SELECT sum(Revenue), min(Day) FROM sales"), say("That much"))
    window.ask("How much did we sell?")
    window.find(containing="That much")
    assert "2214.5" in str(model.requests[-1]) and "2025-02-01" in str(model.requests[-1])


def test_a_tables_menu_exports(launch, shop, tmp_path):
    window = launch(shop)
    window.point(window.find("customers", "tree item"), button=3)
    window.click("Export All Rows…")
    save_as(window, tmp_path / "all.csv")
    window.wait((tmp_path / "all.csv").exists, "the export")
    assert (tmp_path / "all.csv").read_text().endswith("\n3,Cedar Ltd,,DE\n")


def test_a_tables_menu_imports(launch, shop, tmp_path):
    (tmp_path / "more.csv").write_text("name,id\nDeodar Ltd,4\n")
    window = launch(shop, "--allow-writes")
    window.point(window.find("customers", "tree item"), button=3)
    window.click("Import Rows…")
    pick(window, tmp_path / "more.csv")
    window.find(containing="Adds 1 row to the table that exists")
    window.click("Import", within=find_dialog(window))
    window.wait(lambda: len(window.root.children) == 1, "the dialog to close")
    assert run_sqlite(shop, "SELECT name FROM customers WHERE id = 4") == "Deodar Ltd"


def test_the_import_dialog_has_one_column_on_a_phone(importing):
    window, dialog = importing(SALES, "--allow-writes")
    table, columns = (window.find(name, within=dialog) for name in ("Table", "Columns"))
    window.wait(lambda: columns.extents[0] > table.extents[0] + 300, "two columns")

    def narrow():
        window.desktop.run("xdotool", "getactivewindow", "windowsize", 360, 720)
        return columns.extents[0] < 60 and dialog.extents[2] <= 360

    window.wait(narrow, "one column")


def test_the_agent_imports_once_it_is_approved(launch, shop, model, tmp_path):
    (tmp_path / "Sales.csv").write_text(SALES)
    window = launch(shop, "--allow-writes", "--allow-system", *model.flags)
    window.find("What is in this database?", "button")
    model.script(call("import_csv", path="Sales.csv", date_order="dmy"), say("It is in"))
    window.ask("Import Sales.csv")
    window.find(containing="Import 2 rows into shop?")
    assert run_sqlite(shop, "SELECT count(*) FROM sqlite_schema WHERE name = 'sales'") == "0"
    window.click("Approve")
    window.find(containing="It is in")
    assert run_sqlite(shop, "SELECT sum(Units) FROM sales") == "19"


def test_export_and_backup_finish_or_leave_nothing(launch, shop, tmp_path):
    run_sqlite(shop, ENDLESS)
    out = tmp_path / "out"
    out.mkdir()
    window = launch(shop, "--data-limit", 2)
    window.find("customers")

    window.activate("win.export-table", "('main', 'orders')")
    save_as(window, out / "orders.csv")
    window.find(containing="Exported 4 rows")
    assert (out / "orders.csv").read_text().endswith("\n4,3,2024-03-02,12\n")

    window.activate("win.back-up")
    save_as(window, out / "copy.db")
    window.wait((out / "copy.db").exists, "the backup")
    assert run_sqlite(out / "copy.db", "SELECT sum(total) FROM orders") == "237.75"

    for stop in (lambda: window.click("Cancel"), window.close):
        window.activate("win.export-table", "('main', 'endless')")
        save_as(window, out / "endless.csv")
        window.wait(lambda: list(out.glob(".*")), "the draft")
        window.find(containing="Exporting endless")
        stop()
        wait_for(lambda: sorted(path.name for path in out.iterdir()) == ["copy.db", "orders.csv"])


def test_what_is_discovered_opens(launch, shop, environment):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = str(server.getsockname()[1])
        environment["DBAGENT_DISCOVER_PORTS"] = f"postgres={port}"
        window = launch()
        window.activate("win.discover")
        window.point(window.find(f"Port {port}", "label", within=find_dialog(window)))
        window.find(role="text box", containing=f"postgres://localhost:{port}")
        window.click("Cancel")

    window.wait(lambda: len(window.root.children) == 1, "the form to close")
    window.activate("win.discover")
    window.point(window.find("shop.db", "label", within=find_dialog(window)))
    window.wait(lambda: window.frame.name == "shop – DB Agent", "the file to open")
