"""In German the words change, and what programs and the router read does not."""

import json
import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("german")
CATALOG = Path(__file__).resolve().parents[2] / "po/de.po"


def translate(english):
    return re.search(f'^msgid "{re.escape(english)}"\nmsgstr "(.*)"', CATALOG.read_text(), re.M)[1]


def test_an_error_is_german_and_its_status_the_same(dbagent, shop):
    done = dbagent("query", "--db", shop, "DELETE FROM orders", status=3)
    assert "ist auf einer schreibgeschützten Verbindung nicht erlaubt" in done.stderr


def test_data_keeps_its_decimal_point(dbagent, shop):
    sql = "SELECT total FROM orders WHERE id = 1"
    assert dbagent("query", "--db", shop, "--output", "csv", sql).stdout.split()[1] == "120.5"


@pytest.mark.parametrize("english, answer", [
    ("List the tables", "hat 3 Tabellen und Sichten"),
    ("What is in this database?", "hat 3 Tabellen und Sichten"),
    ("Describe the table %s", "hat 4 Spalten"),
])
def test_the_windows_own_questions_need_no_model(dbagent, shop, environment, english, answer):
    del environment["OLLAMA_BASE_URL"]  # which would choose a provider
    assert answer in dbagent("ask", "--db", shop, translate(english).replace("%s", "orders")).stdout


@pytest.mark.parametrize("english, intent", [
    ("This statement fails. Fix it, and say what was wrong.", "validate_query"),
    ("Make this statement faster without changing its result, and name any index that would help.",
     "optimize_query"),
])
def test_the_editors_questions_are_routed(dbagent, english, intent):
    assert json.loads(dbagent("route", "--json", translate(english)).stdout)["intent"] == intent


def test_the_health_report_fills_in_its_sentences(dbagent, shop):
    report = dbagent("health", "--db", shop).stdout
    assert "Der Fremdschlüssel orders (customer_id) hat keinen Index" in report


def test_translations_keep_the_health_reports_fields():
    """They are not printf's, so msgfmt does not check them."""
    pairs = re.findall(r'^msgid "(.*\{[=?!]?\w+\}.*)"\nmsgstr "(.+)"', CATALOG.read_text(), re.M)
    marks = re.compile(r"\{[=?!]?\w+\}|\[\[|\]\]")
    assert len(pairs) > 50
    assert [english for english, german in pairs
            if "{braces}" not in english
            and sorted(marks.findall(english)) != sorted(marks.findall(german))] == []
