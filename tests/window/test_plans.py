"""The plan viewer, through the real window."""

import sqlite3
import subprocess
from pathlib import Path

from gi.repository import GLib

from support.model_server import call, say
from support.pictures import count_colors

SAMPLE = Path(__file__).parent.parent / "fuzz/plan/postgres.json"
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
SCAN = "Parallel Seq Scan on bestellungen_größe o"


def choose(window, button, path):
    window.find(button, "button")
    window.wait(lambda: window.desktop.run("xdotool", "getwindowfocus") != window.id, "the chooser")
    window.key("ctrl+l", "ctrl+a")
    window.type_path(path)
    window.click(button)
    window.wait_gone(button, "button")


def read_clipboard(window):
    return subprocess.run(["xclip", "-out", "-selection", "clipboard"], capture_output=True,
                          env=window.desktop.environment).stdout.decode()


def wait_selected(window, graph, title):
    window.wait(lambda: graph.description.startswith(title), f"{title!r} to be selected")


def open_sql(window, sql):
    window.activate("win.open-sql", GLib.Variant("s", sql).print_(False))
    editor = window.wait(lambda: next((editor for editor in window.search("SQL Editor")
                                       if editor.text == sql), None), "the editor")
    window.point(editor)


def test_saved_plan_with_no_database(launch, tmp_path):
    window = launch(SAMPLE, "--theme", "light")
    graph = window.find("Graph of a plan with 4 steps")
    window.find("131 ms", "label")

    window.click(f"Full scan: {SCAN}")
    wait_selected(window, graph, f"{SCAN}; Time 90.0 ms; Rows 201")
    window.point(graph, at=(40, 40))
    window.key("Home", "Down")
    wait_selected(window, graph, "Gather")
    window.find("5.00 ms · 4%", "label")
    window.key("Left")
    wait_selected(window, graph, "Result")

    window.click("Table of Steps")
    window.find(role="label", containing=f"{SCAN}; Time")
    window.point(window.find(role="label", containing="Gather; Time"))
    window.key("Left")
    window.wait_gone(role="label", containing=f"{SCAN}; Time")
    window.click("Raw Plan")
    window.find("Raw Plan", containing='"Workers Launched": 2')

    window.click("Plan Menu")
    window.click("Copy Plan")
    window.wait(lambda: read_clipboard(window) == SAMPLE.read_text().strip(), "the copy")

    picture = tmp_path / "graph.png"
    window.click("Plan Menu")
    window.click("Save Graph…")
    choose(window, "Save", picture)
    window.wait(lambda: picture.exists() and picture.read_bytes().endswith(b"IEND\xaeB`\x82"))
    assert count_colors(picture)["#ed333b"] > 100  # the bar of the scan, which takes most time

    saved = tmp_path / "saved.json"
    window.click("Plan Menu")
    window.click("Save Plan…")
    choose(window, "Save", saved)
    window.wait(lambda: saved.exists() and saved.read_text().strip() == SAMPLE.read_text().strip())
    window.activate("win.open-plan")
    choose(window, "Open", saved)
    window.find("saved.json")

    window.click("Back")
    window.click("Paste Plan")
    window.find("Pasted Plan")
    window.find("Graph of a plan with 4 steps")

    subprocess.run(["xclip", "-selection", "clipboard"], env=window.desktop.environment, check=True,
                   input=b"Result  (cost=0.00..0.01 rows=1 width=4)", stdout=subprocess.DEVNULL,
                   stderr=subprocess.DEVNULL)
    window.wait(lambda: read_clipboard(window).startswith("Result"), "the clipboard")
    window.activate("win.paste-plan")
    window.find(containing="only plans in JSON can be opened")


def test_editor_and_agent(launch, shop, model):
    with sqlite3.connect(shop) as database:
        database.execute("WITH RECURSIVE n(i) AS (SELECT 5 UNION ALL SELECT i + 1 FROM n LIMIT "
                         "20000) INSERT INTO orders SELECT i, 1, NULL, i FROM n")
    window = launch("--db", shop, *model.flags)

    open_sql(window, ENDLESS)
    window.key("shift+F7")
    window.find(containing="Getting the Plan")
    window.key("Escape")
    window.find(containing="No Plan Yet")

    open_sql(window, "SELECT * FROM orders o WHERE total = 7")
    window.key("F7")
    window.find("Full scan: Scan on orders o")
    window.find("Estimated", "label")
    window.click("Analyze")
    window.find("1 row", "label")
    window.click("Plan Menu")
    window.click("Compare with Previous Plan")
    window.wait(lambda: len([*window.search("Graph of a plan with 2 steps")]) == 2, "two plans")
    window.click("Check a Rewrite…")
    window.find("Rewritten Query")

    model.script(call("explain_query", sql="SELECT * FROM customers ORDER BY name"),
                 say("It sorts."))
    window.ask("How does that run?")
    window.find("Graph of a plan with 3 steps")
