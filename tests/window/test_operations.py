"""Importing, exporting, backing up and discovering, through the real window."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest

from support.databases import run_sqlite
from support.desktop import wait_for
from support.model_server import call, say

DRAG_SOURCE = Path(__file__).parent.parent / "support/drag_source.py"
SALES = ("Sales by branch\r\n\r\nBranch;Postcode;Day;Units;Revenue\r\n"
         "Köln;50667;01/02/2025;12;1.234,50\r\nDresden;01067;03/04/2025;7;980,00\r\n")
ENDLESS = ("CREATE VIEW endless AS WITH RECURSIVE n (i) AS "
           "(SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n")


def find_dialog(window):
    return window.wait(lambda: window.root.children[1:], "a dialog")[-1]


def has_focus(window):
    try:
        return window.desktop.run("xdotool", "getactivewindow") == window.id
    except subprocess.CalledProcessError:
        return None


def save_as(window, path):
    dialog = find_dialog(window)
    window.wait(lambda: has_focus(window) is False, "the file dialog")
    window.find(role="text box", within=dialog).set_text(str(path))
    window.click("Save", within=dialog)
    window.wait(lambda: has_focus(window), "the window")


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


def test_a_dropped_file_can_be_asked_about(launch, desktop, environment, shop, model, tmp_path):
    (tmp_path / "Sales.csv").write_text(SALES)
    window = launch(shop, *model.flags)
    window.find("customers")
    window.resize(1000, 700)
    source = desktop.start([sys.executable, DRAG_SOURCE, tmp_path / "Sales.csv"],
                           {"HOME": environment["HOME"]})
    found = desktop.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "Drag source")
    desktop.run("xdotool", "windowmove", "--sync", found, 1100, 200)

    def drag():
        desktop.run("xdotool", "mousemove", "--window", found, 75, 100, "mousedown", 1)
        for x in range(1100, 500, -60):
            desktop.run("xdotool", "mousemove", x, 300, "sleep", 0.1)
        desktop.run("xdotool", "mouseup", 1, "sleep", 1)
        return any(window.search(containing="The file opens by itself"))

    try:
        window.wait(drag, "the drop")
    finally:
        source.terminate()

    window.click("Day First", within=find_dialog(window))
    window.wait(lambda: window.frame.name == "Sales – DB Agent", "the file to open")
    model.script(call("query", sql="SELECT sum(Revenue), min(Day) FROM sales"), say("That much"))
    window.ask("How much did we sell?")
    window.find(containing="That much")
    assert "2214.5" in str(model.requests[-1]) and "2025-02-01" in str(model.requests[-1])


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
