"""Help, and what a mistyped command line is told."""

import re
from pathlib import Path

import pytest

MANUAL = Path(__file__).resolve().parents[2] / "docs/command-line.md"


def test_version(dbagent):
    assert re.fullmatch(r"dbagent \d+\.\d+\S*\n", dbagent("--version").stdout)


def test_the_manual_has_every_command_and_option(dbagent):
    manual = MANUAL.read_text()
    commands = re.findall(r"^  ([a-z]+(?: [a-z]+)?) ", dbagent("--help").stdout, re.M)
    options = set()
    for command in "", "ask", "tool", "db add", "provider add", "trust", "chat":
        options.update(re.findall(r"--[a-z-]+", dbagent(*command.split(), "--help").stdout))

    assert {"ask", "db add", "models pull"} <= set(commands) and "--allow-writes" in options
    assert [name for name in commands if f"`{name}" not in manual] == []
    assert [name for name in options if name not in manual] == []


@pytest.mark.parametrize("words, message", [
    (["qeury", "SELECT 1"], "Did you mean “query”?"),
    (["db", "lsit"], "Did you mean “list”?"),
    (["query"], "Usage: dbagent query SQL"),
    (["ask", "how", "many"], "in quotes"),
    (["query", "SELECT 1", "--ouput", "csv"], "Did you mean “--output”?"),
    (["query", "SELECT 1", "--output", "cvs"], "Did you mean “csv”?"),
    (["query", "SELECT 1", "--output", "csv", "--json"], "either --json or --output"),
    (["query", "SELECT 1", "--allow-writes=false"], "--allow-writes takes no value"),
    (["query", "SELECT 1", "--db"], "--db"),
    (["query", "SELECT 1", "--db", ""], "--db is empty"),
    (["query", "SELECT 1"], "No database was named"),
    (["query", "SELECT 1", "--table", "t"], "does not apply"),
    (["query", "SELECT 1", "--timeout-ms", "1.5"], "--timeout-ms must be a whole number"),
    (["ask", "q", "--max-rows", "0"], "--max-rows must be a whole number from 1"),
    (["ask", "q", "--scope", ","], "--scope must be one or more names"),
    (["ask", "q", "--mask", "a.b", "--no-mask-pii"], "masking is turned off"),
    (["ask", " "], "The question is empty"),
    (["--theme", "drakula"], "Did you mean “dracula”?"),
])
def test_wrong_usage(dbagent, words, message):
    done = dbagent(*words, status=2)
    assert message in done.stderr
    assert done.stdout == ""


def test_the_window_needs_a_display(dbagent, shop):
    assert "chat --plain" in dbagent(shop, status=1).stderr


def test_a_script_may_give_every_command_the_same_settings(dbagent, shop):
    done = dbagent("query", "SELECT 1 AS n", "-o", "csv", "--db", shop, "--model", "m", "--yes")
    assert done.stdout.split() == ["n", "1"]
    assert "--model has no effect" in done.stderr


def test_chat_without_a_display_is_plain(dbagent, shop):
    assert "orders: id" in dbagent("chat", "--db", shop, input="/schema\n").stdout
    assert "--theme" in dbagent("chat", "--help").stdout


def test_the_help_has_its_summaries_in_one_column(dbagent):
    rows = [line for line in dbagent("--help").stdout.splitlines() if line.startswith("  ")]
    assert len(rows) > 50 and [row for row in rows if row[32] != " " or row[33] == " "] == []


def test_the_list_of_providers_has_the_address_in_use(dbagent, environment):
    assert environment["OLLAMA_BASE_URL"] in dbagent("provider", "list").stdout
