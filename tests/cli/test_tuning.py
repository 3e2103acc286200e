"""The flags that gate apply_ddl, through the real program."""

import json
import sqlite3

import pytest

INDEX = json.dumps({"sql": "CREATE INDEX by_customer ON orders (customer_id)"})


@pytest.mark.parametrize("flags, status, built", [
    (["--allow-writes", "--yes"], 3, False),
    (["--allow-ddl=on", "--yes"], 3, False),
    (["--allow-ddl=on", "--allow-writes"], 3, False),
    (["--allow-ddl=dry-run", "--allow-writes", "--yes"], 0, False),
    (["--allow-ddl=on", "--allow-writes", "--yes"], 0, True),
])
def test_an_index_needs_both_flags_and_approval(dbagent, shop, flags, status, built):
    dbagent("tool", "apply_ddl", "--db", shop, "--args", INDEX, *flags, status=status)
    names = sqlite3.connect(shop).execute("SELECT name FROM sqlite_schema").fetchall()
    assert (("by_customer",) in names) == built
