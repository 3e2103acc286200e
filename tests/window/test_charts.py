"""Charts in the workspace and the chat, and the palettes, through the real window."""

import pytest

from support.model_server import call, say
from support.pictures import count_colors, export, read_svg_size

SALES = ("SELECT country, sum(total) AS sold, max(total) AS largest "
         "FROM orders JOIN customers c ON c.id = customer_id GROUP BY 1")
BLUE, ORANGE = "#3584e4", "#ff7800"


def show_chart(window, sql, rows):
    window.activate("win.run-sql", repr(sql))
    window.find(containing=rows)

    # The tab moves while the pane slides open.
    tab = window.find("Chart", "tab")
    window.wait(lambda: tab.has("selected") or window.point(tab), "the chart's page")


def choose(window, menu, item):
    window.click(menu)
    window.click(item, within=window.find(menu))


def test_suggesting_changing_and_exporting(launch, shop, tmp_path):
    window = launch("--db", shop, "--theme", "light")
    show_chart(window, SALES, "2 rows")
    chart = window.find("sold, largest by country")
    assert chart.description == "DE: sold 162.5 largest 120.5\nFR: sold 75.25 largest 75.25"

    # The bars' areas stand as their values do.
    colors = count_colors(export(window, "Export Chart", tmp_path / "chart.png"))
    assert colors[BLUE] / colors[ORANGE] == pytest.approx(237.75 / 195.75, rel=0.02)

    _, _, width, height = chart.extents
    window.point(chart, at=(width * 3 // 4, height * 3 // 4))
    window.wait(lambda: chart.description == "FR: sold 75.25 largest 75.25", "the hovered values")
    window.key("Left", "2")
    window.wait(lambda: chart.description == "DE: sold 162.5", "one series of the other bar")

    svg = export(window, "Export Chart", tmp_path / "chart.svg")
    assert read_svg_size(svg) == (960, 540)
    assert "rgb(20.7" in svg.read_text() and "rgb(100%,47." not in svg.read_text()

    for kind, title in [("Pie", "sold by country"), ("Line", "sold, largest by country"),
                        ("Scatter", "largest by sold"), ("Area", "sold, largest by country"),
                        ("Histogram", "Rows by sold")]:
        choose(window, "Kind of Chart", kind)
        window.find(title)
    choose(window, "Column Across", "country")
    window.find(containing="A histogram needs numbers")


def test_the_agent_draws_only_what_the_database_gave(launch, shop, model):
    window = launch("--db", shop, *model.flags)
    window.find("orders", "tree item")
    model.script(call("query", sql="SELECT placed, total FROM orders"),
                 call("chart", x="placed", y=["999"]),
                 call("chart", kind="line", y=["total"], title="<b>Sales</b>"), say("There it is"))
    window.ask("Chart the orders")
    window.find(containing="There it is")
    assert "is not one of: placed, total" in model.requests[2]["messages"][-1]["content"]

    def read_chart():
        chart = window.find("<b>Sales</b>", "image", within=window.find("Conversation"))
        return chart.description.splitlines()

    expected = ["2024-01-05: total 120.5", "2024-02-11: total 30", "2024-02-20: total 75.25",
                "2024-03-02: total 12"]
    assert read_chart() == expected
    window.close()
    window = launch("--db", shop, "--resume", "last", *model.flags)
    assert read_chart() == expected


def test_a_chart_that_was_asked_for_is_drawn_without_the_tool(launch, shop, model):
    window = launch("--db", shop, *model.flags)
    window.find("orders", "tree item")
    model.script(call("query", sql="SELECT placed, total FROM orders"), say("There it is"))
    window.ask("Chart the orders")
    chart = window.find("total by placed", "image", within=window.find("Conversation"))
    assert chart.description.startswith("2024-01-05: total 120.5")


def test_a_palette_colours_the_window_and_its_charts(launch, dbagent, shop, tmp_path):
    assert "dracula" in dbagent("theme", "list").stdout
    dbagent("theme", "set", "dracula")
    window = launch("--db", shop)
    show_chart(window, SALES, "2 rows")
    window.find("sold, largest by country")

    def has_dracula_colors():
        window.screenshot(tmp_path / "window.png")
        colors = count_colors(tmp_path / "window.png")
        return set(sorted(colors, key=colors.get)[-6:]) >= {"#21222c", "#282a36", "#6ea8fe"}

    window.wait(has_dracula_colors, "the palette's window, view and first series")
