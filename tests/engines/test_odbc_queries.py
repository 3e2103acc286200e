"""SQL Server and Oracle have no server here, so sqlglot parses what we would send them."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from support import servers

SOURCE = Path(__file__).parents[2]
DIALECTS = {"sqlserver": "tsql", "oracle": "oracle"}
FILES = [(engine, path) for engine in DIALECTS
         for path in [*sorted((SOURCE / "data/engines" / engine).rglob("*.sql")),
                      SOURCE / f"data/guard/{engine}-can-write.sql"]]

# The columns that the C code reads by position.
WIDTHS = {"server": 2, "schemas": 1, "tables": 9, "columns": 10, "indexes": 8, "keys": 10,
          "routines": 7, "triggers": 7, "fingerprint": 1, "system": 2, "settings": 2,
          "sqlserver/relation": 13, "oracle/relation": 5, "object": 7, "view": 2, "snapshot": 2,
          "plan": 17}

# Gives each query's columns, or why it has none. It also holds each alias against the FROM clauses.
PARSER = """
import json, sys
import sqlglot
from sqlglot import exp

def read(dialect, sql):
    try:
        [query] = filter(None, sqlglot.parse(sql, dialect))
    except sqlglot.ParseError as error:
        return str(error)
    if not isinstance(query, exp.Query):
        return "not a query"
    known = {node.name for node in query.find_all(exp.TableAlias, exp.Table)}
    unknown = {column.table for column in query.find_all(exp.Column)} - known - {""}
    if unknown:
        return f"unknown aliases: {unknown}"
    return [[part.alias, part.alias == "" or part.args["alias"].quoted] for part in query.selects]

print(json.dumps({sql: read(dialect, sql) for dialect, sql in json.load(sys.stdin)}))
"""

BROKEN = ["SELECT a FROM t WHERE (b = 1", "SELECT x.a FROM t AS y"]


def read_query(path):
    return path.read_text().replace("{=long_seconds}", "60")


def list_allowed(engine):
    cases = (SOURCE / f"tests/engines/cases/{engine}.txt").read_text()
    lines = cases.partition("== allowed\n")[2].partition("\n\n")[0].splitlines()
    # sqlglot does not know Oracle's q'[text]'.
    return [line for line in lines if not line.startswith("->") and "q'[" not in line]


@pytest.fixture(scope="module")
def parsed():
    found = servers.start_or_skip(lambda: {"venv": str(servers.find_tool_folder("python"))})
    if not found:
        pytest.skip("sqlglot is not installed; see build-aux/install-test-tools")

    work = [(DIALECTS[engine], read_query(path)) for engine, path in FILES]
    work += [(DIALECTS[engine], sql) for engine in DIALECTS
             for sql in list_allowed(engine) + BROKEN]
    return json.loads(subprocess.run([f"{found['venv']}/bin/python", "-c", PARSER], text=True,
                                     input=json.dumps(work), stdout=subprocess.PIPE,
                                     check=True).stdout)


@pytest.mark.parametrize("engine, path", FILES,
                         ids=[str(path.relative_to(SOURCE / "data")) for _, path in FILES])
def test_a_query_parses_and_has_the_columns_that_are_read(parsed, engine, path):
    columns = parsed[read_query(path)]
    assert isinstance(columns, list), columns

    if path.parent.name == engine:
        assert len(columns) == WIDTHS.get(path.stem, WIDTHS.get(f"{engine}/{path.stem}"))
    elif path.parent.name == "health" and engine == "oracle":
        assert all(name.islower() and is_quoted for name, is_quoted in columns)


@pytest.mark.parametrize("engine", DIALECTS)
def test_every_check_has_a_query(engine):
    doctor = (SOURCE / f"src/engines/{engine}/dba-{engine}-doctor.c").read_text()
    checks = re.findall(r'\{ "(\w+)", N_', doctor.partition("DbaAilment")[0])
    health = SOURCE / "data/engines" / engine / "health"
    assert sorted(checks) == sorted(path.stem for path in health.iterdir())


@pytest.mark.parametrize("engine", DIALECTS)
def test_the_allowed_cases_are_in_the_dialect(parsed, engine):
    assert len(list_allowed(engine)) >= 15
    assert [parsed[sql] for sql in list_allowed(engine) if isinstance(parsed[sql], str)] == []


def test_the_parser_finds_faults(parsed):
    assert all(isinstance(parsed[sql], str) for sql in BROKEN)
