"""The results grid, by keyboard and pointer, in the real window."""

import sqlite3
import subprocess
from contextlib import closing

import pytest

from support.grid import FIRST_COLUMN_X, HEADER_Y, ROW_NUMBER_X, Grid, find_row_y

ID_DIVIDER_X = 119

# Gives 200 rows at once, and then next to none for ever.
ENDLESS = ("WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
           "SELECT i FROM n WHERE i <= 200")


@pytest.fixture
def orders(launch, shop):
    return Grid(launch(shop, "--table", "orders"), "4 rows")


def test_sorting_goes_by_value_and_a_third_click_undoes_it(orders):
    orders.window.key("End", "alt+Up")
    orders.expect_cursor("total: 12, row 1")
    orders.window.key("ctrl+End")
    orders.expect_cursor("total: 120.5, row 4")

    for first in ("id: 1", "id: 4", "id: 1"):
        orders.click(FIRST_COLUMN_X, HEADER_Y)
        orders.expect_cursor(f"{first}, row 1")


def test_filters_and_search_narrow_the_rows(orders):
    window = orders.window
    window.key("Right", "ctrl+shift+f")
    orders.find("Filter Value").set_text("1,5")
    window.key("Return")
    orders.find(containing="with a point and no separators")
    orders.find("Filter Value").set_text("1")
    window.key("Return")
    orders.expect_status("2 of 4 rows")

    window.key("ctrl+f")
    window.type("02-")
    orders.expect_status("1 of 4 rows")
    window.click("Remove Filter", orders.view)
    orders.expect_status("2 of 4 rows")
    orders.find("Search Rows", "search box").set_text("nothing like it")
    orders.find("No Matching Rows")


def test_the_keyboard_selects_sums_and_copies(orders):
    window = orders.window
    window.key("End", "ctrl+space")
    orders.expect_status("Count 4 · Sum 237.75 · Mean 59.4375")

    window.key("Escape", "shift+Down", "shift+Left", "ctrl+c")
    orders.expect_clipboard("2024-01-05\t120.5\n2024-02-11\t30")

    window.key("Escape", "shift+space")
    for mnemonic, text in [
        ("t", "id\tcustomer_id\tplaced\ttotal\n2\t1\t2024-02-11\t30"),
        ("c", "id,customer_id,placed,total\n2,1,2024-02-11,30"),
    ]:
        orders.choose("a", mnemonic)
        orders.expect_clipboard(text)
    for mnemonic, part in [("j", '"placed":"2024-02-11"'), ("m", "| 2024-02-11 |"),
                           ("i", "(2, 1, '2024-02-11', 30)"),
                           ("p", '{"name":"placed","type":"datetime"}')]:
        orders.choose("a", mnemonic)
        window.wait(lambda: part in orders.read_clipboard(), part)


def test_the_pointer_selects_ranges_rows_and_columns(orders):
    orders.drag((FIRST_COLUMN_X, find_row_y(2)), (FIRST_COLUMN_X, find_row_y(4)))
    orders.expect_status("Count 3 · Sum 9 · Mean 3")

    orders.click(ROW_NUMBER_X, find_row_y(1))
    orders.click(ROW_NUMBER_X, find_row_y(3), holding="ctrl")
    orders.window.key("ctrl+c")
    orders.expect_clipboard("1\t1\t2024-01-05\t120.5\n3\t2\t2024-02-20\t75.25")

    orders.click(FIRST_COLUMN_X, HEADER_Y, holding="ctrl")
    orders.expect_status("Count 4 · Sum 10 · Mean 2.5")


def test_columns_hide_pin_move_and_are_found_by_name(orders):
    window = orders.window
    orders.choose("h", header=True)
    orders.expect_status("1 column hidden")
    window.key("End")
    orders.choose("n", header=True)
    orders.expect_cursor("total: 120.5, row 1, column 1 of 3")

    window.key("ctrl+g")
    window.click("Show All Columns", orders.view)
    window.key("Escape")
    orders.expect_gone("label", "Show All Columns")
    orders.drag((FIRST_COLUMN_X, HEADER_Y), (orders.node.extents[2] - 10, HEADER_Y))
    orders.click(ROW_NUMBER_X, find_row_y(2))
    window.key("ctrl+c")
    orders.expect_clipboard("2\t1\t2024-02-11\t30")


def test_a_column_is_resized_and_fitted_again(orders):
    orders.drag((ID_DIVIDER_X, HEADER_Y), (ID_DIVIDER_X + 100, HEADER_Y))
    orders.click(ID_DIVIDER_X + 50, find_row_y(2))
    orders.expect_cursor("id: 2, row 2, column 1")

    orders.choose("c", header=True)
    orders.window.key("Down")
    orders.expect_cursor("id: 3, row 3")
    orders.click(ID_DIVIDER_X + 50, find_row_y(4))
    orders.expect_cursor("customer_id: 3, row 4")


def test_a_foreign_key_leads_to_its_row_and_back(orders):
    window = orders.window
    window.key("Down", "Down", "Right", "alt+Return")
    orders.find("customers where id = 2")
    window.key("Right", "ctrl+c")
    orders.expect_clipboard("Birch Ltd")

    orders.choose("t", "Down", "Return")
    orders.find("orders where customer_id = 2")
    window.key("alt+Left")
    orders.expect_gone("label", "orders where")
    window.key("alt+Left")
    orders.expect_gone("label", "customers where id = 2")
    window.key("Right")
    orders.expect_cursor("placed: 2024-02-20, row 3")


def test_the_details_show_values_records_and_profiles(launch, tmp_path):
    picture = subprocess.run(["convert", "-size", "30x20", "xc:red", "png:-"], check=True,
                             capture_output=True).stdout
    values = ['{"n":9007199254740993}', b"\xff\x00A", picture, None, "", "<b>x</b>", "<b>x</b>"]
    with closing(sqlite3.connect(tmp_path / "odd.db")) as database, database:
        database.execute("CREATE TABLE odd (value, other DEFAULT 'beside it')")
        database.executemany("INSERT INTO odd (value) VALUES (?)", [(v,) for v in values])

    window = launch("odd.db", "--table", "odd")
    grid = Grid(window, "7 rows")
    window.key("Return")
    for shown in ['"n": 9007199254740993', "ff 00 41", "30 × 20", "NULL", "Empty", "<b>x</b>"]:
        grid.find(containing=shown)
        window.key("Down")

    grid.choose("r")
    grid.find("beside it")
    grid.choose("p")
    grid.find("Over the 7 rows shown")
    grid.find("2 (29%)")


def test_rows_show_as_they_arrive_and_a_sort_says_what_it_covers(launch, shop):
    window = launch(shop)
    window.activate("win.run-sql", repr(ENDLESS))
    grid = Grid(window, "200 rows · loading…")
    window.key("alt+Down")
    grid.expect_cursor("i: 200, row 1")
    grid.find("Only the 200 rows loaded are sorted")
    window.key("Escape")
    grid.expect_status("200 rows · stopped early")


def test_load_all_fetches_the_rest_and_keeps_the_sort(launch, shop):
    window = launch(shop, "--data-limit", 2)
    window.activate("win.run-sql", "'SELECT id FROM orders ORDER BY id'")
    grid = Grid(window, "First 2 rows")
    window.key("alt+Down")
    grid.expect_cursor("id: 2, row 1")
    window.click("Load All", grid.view)
    grid.expect_cursor("id: 4, row 1")
    grid.expect_gone("label", "loaded are sorted")


def test_it_stays_drawn_when_narrow_and_as_its_scroll_bars_go(launch, shared_data):
    """GTK warns of a widget that it cannot draw, and a warning fails the test."""
    window = launch(shared_data / "samples/Chinook_Sqlite.sqlite", "--table", "Track")
    grid = Grid(window, "3503 rows")
    window.key("Return", "Right", "Right")
    grid.choose("o")
    grid.expect_status("10 of 3503 rows")

    window.resize(400, 700)
    window.click("Add Filter", grid.view)
    for name in ("Cancel Filter", "Close Details", "Export"):
        button = grid.find(name)
        window.wait(lambda: 0 < button.extents[0] <= 400 - button.extents[2], f"{name} to fit")
    window.wait(lambda: 150 < grid.node.extents[3] < 300, "the rows to share the height")
