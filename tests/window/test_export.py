"""Exporting rows through the real window and its file dialog."""

import json
import os
import sqlite3
import subprocess

import openpyxl
import pytest

from support.grid import Grid

AWKWARD = "SELECT 9007199254740993 AS id, '=1+1' AS formula, '0042' AS code, NULL AS missing"
AWKWARD_ROW = {"id": 9007199254740993, "formula": "=1+1", "code": "0042", "missing": None}


@pytest.fixture
def query(launch, shop):
    def run(sql, status):
        window = launch(shop, "--data-limit", 2)
        window.activate("win.run-sql", repr(sql))
        return Grid(window, status)

    return run


def find_active(window):
    """None while the focus is between windows."""
    try:
        return window.desktop.run("xdotool", "getactivewindow")
    except subprocess.CalledProcessError:
        return None


def name_file(window, path):
    dialog = window.wait(lambda: window.root.children[1:], "the file dialog")[0]
    window.wait(lambda: find_active(window) not in (None, window.id), "the dialog")
    window.find(role="text box", within=dialog).set_text(str(path))
    window.click("Save", within=dialog)


def export(window, path):
    window.key("ctrl+shift+e")
    name_file(window, path)
    window.wait(path.exists, path.name)
    window.wait(lambda: find_active(window) == window.id, "the window")
    return path


def test_every_format_keeps_awkward_values(query, tmp_path):
    window = query(AWKWARD, "1 row").window

    def read(extension):
        return export(window, tmp_path / f"out.{extension}").read_text()

    assert read("csv") == "id,formula,code,missing\n9007199254740993,'=1+1,0042,\n"
    assert read("tsv") == "id\tformula\tcode\tmissing\n9007199254740993\t'=1+1\t0042\t\n"
    assert json.loads(read("json")) == [AWKWARD_ROW]
    assert json.loads(read("jsonl")) == AWKWARD_ROW
    assert "| 9007199254740993 |" in read("md")

    copy = sqlite3.connect(":memory:")
    copy.executescript("CREATE TABLE result (id, formula, code, missing);" + read("sql"))
    assert copy.execute("SELECT * FROM result").fetchall() == [tuple(AWKWARD_ROW.values())]

    cells = openpyxl.load_workbook(export(window, tmp_path / "out.xlsx")).active[2][:3]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        ("9007199254740993", "s"), ("=1+1", "s"), ("0042", "s")]


def test_a_computed_fraction_is_a_number_in_a_workbook(query, tmp_path):
    window = query("SELECT 0.1 + 0.2, 1e5 / 3, 123456789012345.67", "1 row").window
    cells = openpyxl.load_workbook(export(window, tmp_path / "out.xlsx")).active[2]
    assert [cell.value for cell in cells] == [
        pytest.approx(0.3, rel=1e-15), pytest.approx(1e5 / 3, rel=1e-15), "123456789012345.67"]


def test_a_cut_result_is_exported_whole_as_it_is_arranged(query, tmp_path):
    grid = query("SELECT id, total, placed FROM orders", "First 2 rows")
    grid.window.key("End")
    grid.choose("h", header=True)
    grid.window.key("alt+Up")
    grid.expect_cursor("total: 30, row 1")

    assert export(grid.window, tmp_path / "all.csv").read_text().split() == [
        "id,total", "4,12", "2,30", "3,75.25", "1,120.5"]
    grid.window.find(containing="Exported 4 rows")


def test_cancelling_leaves_no_file(query, tmp_path):
    grid = query("WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
                 "SELECT i FROM n WHERE i <= 200", "First 2 rows")
    window = grid.window
    folder = tmp_path / "exports"
    folder.mkdir()

    window.key("ctrl+shift+e")
    name_file(window, folder / "endless.csv")
    bar = grid.find("Exporting…", "label").parent
    window.click("Cancel", within=bar)
    grid.expect_gone("label", "Exporting…")
    assert list(folder.iterdir()) == []


@pytest.mark.skipif("DBAGENT_DUCKDB_LIBRARY" not in os.environ, reason="libduckdb is not installed")
def test_parquet_keeps_awkward_values(query, dbagent, tmp_path):
    path = export(query(AWKWARD, "1 row").window, tmp_path / "out.parquet")
    read = dbagent("query", "FROM out", "--db", path, "-o", "jsonl")
    assert json.loads(read.stdout) == AWKWARD_ROW
