"""A business user drops in a spreadsheet's CSV file, and gets an answer without seeing SQL."""

from support.files import drop, find_dialog
from support.model_server import call, say

SHEET = """Umsatz 2025;;;
;;;
Datum;Filiale;Umsatz;Rabatt
01.02.2025;Köln;1.234,50 €;5%
03.02.2025;München;980,00 €;0%
04.03.2025;Köln;-45,90 €;10%
10.04.2025;München;1.310,25 €;0%
Summe;;3.478,85 €;
"""
SQL = "SELECT Filiale, sum(Umsatz), min(Datum) FROM umsatz GROUP BY 1 ORDER BY 2 DESC"


def test_from_a_dropped_file_to_an_answer(launch, model, shop, tmp_path):
    (tmp_path / "Umsatz.csv").write_text(SHEET, encoding="cp1252", newline="\r\n")
    window = launch(*model.flags)
    window.find("Welcome to DB Agent")
    drop(window, tmp_path / "Umsatz.csv", until="Open CSV File")
    window.find("Western (Windows)", within=find_dialog(window))
    window.click("Open", within=find_dialog(window))

    notes = window.find(containing="It has 4 rows.").text
    assert "Line 8 is the total" in notes and "01.02.2025 is read with the day first" in notes

    model.script(call("query", sql=SQL), say("München, with 2,290.25 €."))
    window.ask("How much did each branch sell?")
    window.find("Copy Answer")
    assert "in €" in model.requests[0]["messages"][0]["content"]
    rows = model.requests[1]["messages"][-1]["content"].replace(" | ", ",").replace("\t", ",")
    assert "München,2290.25,2025-02-03" in rows and "Köln,1188.6,2025-02-01" in rows
    assert not any(window.search(containing="SELECT"))

    window.click("Query", within=window.find("Conversation"))
    window.find(containing=SQL)

    window.activate("win.open-database", repr(str(shop)))
    window.find("Automatic", within=window.find("Role and Format"))


def test_the_way_of_reading_can_be_changed(launch, tmp_path):
    (tmp_path / "guests.csv").write_text("Guests\n\nname\nAnn\nBob\n")
    window = launch(tmp_path / "guests.csv")
    window.find(containing="though it may be a title")
    window.click("Change…")
    window.point(window.find("Header", "label", within=find_dialog(window)))
    window.find("Line 3", "label")
    window.key("Down", "Down", "Down", "Down", "Return")
    window.find("Line 3", "label", within=find_dialog(window))
    window.click("Open", within=find_dialog(window))
    window.find(containing="It has 2 rows.")
