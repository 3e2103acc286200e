"""The data dictionary, reports and validation, through the real window."""

import base64
import json
import re
import sqlite3

from support.documents import export
from support.model_server import call, say
from support.pictures import count_colors

BLUE = "#3584e4"
SECTIONS = [
    {"heading": "<b>Total</b>", "prose": "We sold {sold}. ![x](http://example.com/{sold})",
     "sql": "SELECT sum(total) AS sold, '<script>' || char(10) || 'x' AS tag FROM orders"},
    {"heading": "By day", "sql": "SELECT placed, total FROM orders", "chart": "bar"},
]


def change(path, script):
    with sqlite3.connect(path) as database:
        database.executescript(script)
    database.close()


def validate(window, verdict):
    """libadwaita 1.2 hides a split button's menu from AT-SPI, but the page offers its actions."""
    page = window.find("SQL Editor")
    while "query.validate" not in page.actions:
        page = page.parent
    page.do("query.validate")
    window.find_toast(verdict)


def test_dictionary_and_insights(launch, shop):
    change(shop, "".join(f"CREATE TABLE z{i} (c{i}x TEXT);" for i in range(10)))
    window = launch("--db", shop)
    window.activate("win.show-dictionary")
    page = window.find("Document")
    window.find(containing="Data Dictionary of", within=page)
    assert not any(window.search("z9", within=page)), "what is out of view has no widgets"

    window.find("Search the Dictionary").set_text("c9x")
    window.find("z9", "label", within=page)
    window.click("Insights")
    window.find(containing="No Results Found")
    window.find("Search the Dictionary").set_text("personal")
    window.find(containing="customers.email", within=window.find("Document"))

    window.point(window.find("orders", "tree item"), button=3)
    window.click("Document")
    window.find(containing="orders_placed")
    window.find("All Tables")


def test_validating_in_the_editor(launch, shop):
    window = launch("--db", shop)
    window.activate("win.open-sql", repr("DELETE FROM orders"))
    validate(window, "is valid")
    window.find("SQL Editor").set_text("SELECT totl FROM orders")
    validate(window, "no such column: totl")


def test_report_exports_and_runs_again_when_resumed(launch, dbagent, shop, model, tmp_path):
    window = launch("--db", shop, "--theme", "dark", *model.flags)
    window.find("orders", "tree item")
    model.script(call("report", title="Sales", sections=SECTIONS), say("There it is"))
    window.ask("Generate a report on sales")
    window.find(containing="We sold 237.75", within=window.find("Document"))
    window.find("total by placed", "image")

    markdown = export(window, "Markdown", tmp_path / "my sales.md")
    assert "![total by placed](my%20sales-chart-2.png)" in markdown
    colors = count_colors(tmp_path / "my sales-chart-2.png")
    assert sorted(colors, key=colors.get)[-2:] == [BLUE, "#ffffff"]

    html = export(window, "HTML", tmp_path / "sales.html")
    picture, = re.findall(r'(?:src|href)="([^"]*)"', html)
    assert base64.b64decode(picture.removeprefix("data:image/png;base64,")) == (
        tmp_path / "my sales-chart-2.png").read_bytes()
    assert "<h2>&lt;b&gt;Total&lt;/b&gt;</h2>" in html and "&lt;script&gt;<br>x</td>" in html

    # Showing the report did not run it a second time.
    audit = tmp_path / "home/.local/state/dbagent/audit.jsonl"
    ran = [json.loads(line)["sql"] for line in audit.read_text().splitlines()]
    assert [ran.count(section["sql"]) for section in SECTIONS] == [1, 1]
    window.close()

    change(shop, "DELETE FROM orders WHERE id = 1")
    assert "We sold 237.75" in dbagent("conversations", "export", "last").stdout
    window = launch("--db", shop, "--resume", "last", *model.flags)
    window.find(containing="We sold 117.25")


def test_report_waits_to_be_run_on_production(launch, dbagent, shop):
    dbagent("db", "add", "live", shop, "--production")
    window = launch("--db", "live")
    window.activate("win.open-tab", repr(json.dumps(
        {"kind": "document", "key": "k", "title": "Sales", "database": "live",
         "sections": SECTIONS})))
    window.find(containing="not run yet")
    window.find(containing="We sold —")
    window.click("Run")
    window.find(containing="We sold 237.75")
