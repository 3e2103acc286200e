"""The diagram, through the real window."""

import shutil
import sqlite3

import pytest

from support.pictures import count_colors, export, read_svg_size


def open_diagram(launch, database):
    window = launch("--db", database, "--theme", "light")
    window.activate("win.show-diagram", "('', '')")
    return window, window.find(containing="Diagram of")


def wait_selected(window, canvas, name):
    window.wait(lambda: canvas.description.split("\n")[0] == name, f"{name!r} to be selected")


def go_to(window, canvas, name):
    """Leaves that table selected in the middle, and the keyboard on the canvas."""
    window.point(window.find("Find a Table in the Diagram"))
    window.type(name)
    window.key("Return")
    wait_selected(window, canvas, name)


def from_middle(canvas, dx, dy):
    _, _, width, height = canvas.extents
    return width // 2 + dx, height // 2 + dy


def drag(window, canvas, start, dy):
    x, y, _, _ = canvas.extents
    window.desktop.run("xdotool", "mousemove", "--window", window.id, x + start[0], y + start[1],
                       "mousedown", 1, "mousemove_relative", "--", 0, dy // 2,
                       "mousemove_relative", "--", 0, dy // 2, "mouseup", 1)


def test_pan_zoom_drag_and_export(launch, shop, tmp_path):
    window, canvas = open_diagram(launch, shop)
    assert canvas.name == "Diagram of 2 tables and 1 foreign key"

    def expect_at(dy, name):
        window.point(canvas, at=from_middle(canvas, 0, dy))
        wait_selected(window, canvas, name)

    go_to(window, canvas, "customers")
    expect_at(90, "")
    window.click("Zoom In")
    window.key("plus", "plus")
    expect_at(100, "customers")
    expect_at(-200, "")
    drag(window, canvas, from_middle(canvas, 0, 220), -200)
    expect_at(-200, "customers")

    window.click("Zoom to Fit")
    width, height = read_svg_size(export(window, "Diagram Menu", tmp_path / "before.svg"))
    go_to(window, canvas, "customers")
    drag(window, canvas, from_middle(canvas, 0, 0), 200)
    moved_width, moved_height = read_svg_size(export(window, "Diagram Menu", tmp_path / "then.svg"))
    assert moved_width == width and moved_height > height + 100

    window.close()
    window, canvas = open_diagram(launch, shop)
    assert read_svg_size(export(window, "Diagram Menu", tmp_path / "kept.svg")) == (width,
                                                                                    moved_height)
    go_to(window, canvas, "customers")
    window.click("Diagram Menu")
    window.click("Arrange Afresh")
    wait_selected(window, canvas, "")
    colors = count_colors(export(window, "Diagram Menu", tmp_path / "diagram.png"))
    assert sum(colors.values()) == 4 * width * height
    assert 0.7 < colors["#ffffff"] / sum(colors.values()) < 0.95


def test_keyboard_neighbours_and_schema_changes(launch, shop):
    database = sqlite3.connect(shop)
    database.execute("CREATE TABLE items (order_id REFERENCES orders)")
    window, canvas = open_diagram(launch, shop)
    go_to(window, canvas, "orders")
    assert "customer_id refers to customers" in canvas.description

    window.key("Right")
    wait_selected(window, canvas, "items")
    window.key("Return")
    window.find("Diagram of 2 tables and 1 foreign key")
    window.key("Escape")
    window.find("Diagram of 3 tables and 2 foreign keys")

    database.execute("CREATE TABLE notes (id PRIMARY KEY, reply_to REFERENCES notes)")
    window.click("Refresh Schema")
    window.find("Diagram of 4 tables and 3 foreign keys")

    go_to(window, canvas, "customers")
    window.point(canvas, button=3)
    window.click("Browse Rows")
    window.find(containing="3 rows")


def test_a_database_without_tables(launch, tmp_path):
    sqlite3.connect(tmp_path / "views.db").execute("CREATE VIEW one AS SELECT 1")
    window = launch("--db", tmp_path / "views.db")
    window.activate("win.show-diagram", "('', '')")
    window.find("Tables and their foreign keys appear here")


@pytest.mark.parametrize("sample, size", [("Chinook_Sqlite", "11 tables and 11"),
                                          ("northwind", "13 tables and 13"),
                                          ("sakila", "16 tables and 22")])
def test_sample_databases(launch, shared_data, tmp_path, sample, size):
    path = shutil.copyfile(shared_data / f"samples/{sample}.sqlite", tmp_path / "sample.db")
    _, canvas = open_diagram(launch, path)
    assert canvas.name == f"Diagram of {size} foreign keys"
