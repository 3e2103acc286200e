"""DataFrame output, as pandas itself reads it."""

import io
import json
import os
import sqlite3

import pandas as pd
import pytest

from support.model_server import call, say


def load(text):
    return pd.read_json(io.StringIO(text), orient="table")


def types(frame):
    return {name: str(kind) for name, kind in frame.dtypes.items()}


@pytest.fixture
def mixed(tmp_path):
    path = tmp_path / "mixed.db"
    sqlite3.connect(path).executescript("""
        CREATE TABLE t (id INTEGER, big INTEGER, price NUMERIC, day DATE, ancient DATE, ok BOOLEAN,
                        zip TEXT, anything, raw BLOB);
        INSERT INTO t VALUES (1, 9007199254740993, 3, '2024-01-05', '1200-01-01', 1, '007', 1,
                              x'ff'),
          (2, NULL, 1.5, '2024-02-11 10:30:00', '2024-01-01', NULL, '1', 'one', NULL),
          (9223372036854775807, 5, NULL, NULL, NULL, 0, NULL, NULL, NULL)""")
    return path


def test_types_follow_the_values(dbagent, mixed):
    frame = load(dbagent("query", "SELECT *, id, big % 10 AS small FROM t", "--db", mixed,
                         "-o", "dataframe").stdout)

    assert types(frame) == {
        "id": "int64", "big": "object", "price": "float64", "day": "datetime64[ns]",
        "ancient": "object", "ok": "boolean", "zip": "object", "anything": "object",
        "raw": "object", "id_2": "int64", "small": "Int64"}
    assert (frame.id[2], frame.big[0]) == (9223372036854775807, "9007199254740993")
    assert frame.day[1] == pd.Timestamp("2024-02-11 10:30") and frame.day[2] is pd.NaT
    assert list(frame.zip.dropna()) == ["007", "1"] and list(frame.anything.dropna()) == [1, "one"]


def test_no_rows(dbagent, mixed):
    frame = load(dbagent("query", "SELECT id, day, zip FROM t WHERE 0", "--db", mixed,
                         "-o", "dataframe").stdout)
    assert types(frame) == {"id": "int64", "day": "datetime64[ns]", "zip": "object"}


def test_postgres(dbagent):
    url = os.environ.get("DBA_TEST_POSTGRES") or pytest.skip("there is no PostgreSQL server")
    frame = load(dbagent("query", """
        SELECT * FROM (VALUES
          ('2024-03-01 12:00+02'::timestamptz, 'NaN'::float8, 2::float8, 1e30::numeric, true,
           '10:30'::time, '{"n": 100000000000000000000000}'::jsonb),
          (NULL, '-Infinity', 3, 0.5, false, NULL, NULL))
        v (at, odd, whole, huge, ok, clock, doc)""",
                         "--db", url, "-o", "dataframe").stdout)

    assert types(frame) == {"at": "datetime64[ns, UTC]", "odd": "float64", "whole": "float64",
                            "huge": "float64", "ok": "bool", "clock": "object", "doc": "object"}
    assert frame["at"][0] == pd.Timestamp("2024-03-01 10:00Z")
    assert (frame.odd[1], frame.huge[0]) == (float("-inf"), 1e30)


def test_a_data_scientist_gets_a_frame(dbagent, shop, model):
    model.script(call("query", sql="SELECT placed, total FROM orders"), say("Here."))
    done = dbagent("ask", "Orders", "--db", shop, "--role", "data_scientist", "--json",
                   *model.flags)
    frame = load(json.dumps(json.loads(done.stdout)["data"]))

    assert types(frame) == {"placed": "datetime64[ns]", "total": "float64"}
    assert frame.total.sum() == 237.75


def test_values_stay_text_in_python(dbagent, shop, model):
    values = ['""" + str(1 / 0) + """', "\\", '\\"', "'''", "", "a\nb\r", "é\u2028😀", "```"]
    with sqlite3.connect(shop) as database:
        database.execute('CREATE TABLE odd ("""""""" TEXT)')
        database.executemany("INSERT INTO odd VALUES (?)", [[value] for value in values])
    model.script(call("query", sql="SELECT * FROM odd"), say("Here."))
    printed = dbagent("ask", "Odd", "--db", shop, "--components", "dataframe", "-o", "markdown",
                      *model.flags).stdout
    names = {}
    exec(printed.partition("````python\n")[2].rpartition("````")[0], names)

    assert list(names["df"]['"""']) == values
