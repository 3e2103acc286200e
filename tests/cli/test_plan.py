"""dbagent plan."""

import json
from pathlib import Path

SAMPLE = Path(__file__).parent.parent / "fuzz/plan/postgres.json"


def test_saved_plan_needs_no_database(dbagent, tmp_path):
    plan = json.loads(dbagent("plan", "--file", SAMPLE, "--json").stdout)
    assert plan["execution_ms"] == 131
    assert [(node["id"], node["parent"], node["self_ms"]) for node in plan["nodes"]] == [
        (0, None, 30), (1, 0, 5), (2, 0, 5), (3, 2, 90)]
    assert plan["nodes"][3].items() >= {
        "operation": "Parallel Seq Scan", "relation": "bestellungen_größe", "estimated_rows": 210,
        "rows": 201, "loops": 3, "total_ms": 90}.items()
    assert [(finding["node"], finding["kind"]) for finding in plan["findings"]] == [
        (3, "full_scan"), (3, "wasteful_filter"), (0, "disk_spill")]

    windows = b"\xef\xbb\xbf" + SAMPLE.read_bytes().replace(b"\n", b"\r\n")
    assert json.loads(dbagent("plan", "--file", "-", "--json", input=windows).stdout) == plan

    (tmp_path / "text.txt").write_text("Result  (cost=0.00..0.01 rows=1 width=4)")
    assert "FORMAT JSON" in dbagent("plan", "--file", "text.txt", status=1).stderr
    assert "either" in dbagent("plan", "SELECT 1", "--file", SAMPLE, status=2).stderr


def test_statement(dbagent, shop):
    sql = "SELECT * FROM orders o WHERE placed > '2024-02-15'"
    plan = json.loads(dbagent("plan", sql, "--db", shop, "--json").stdout)
    assert plan["execution_ms"] is None
    assert plan["nodes"][1].items() >= {
        "relation": "orders", "index": "orders_placed", "rows": None, "self_ms": None}.items()

    assert "; rows 2.\n" in dbagent("plan", "-", "--db", shop, "--analyze", input=sql).stdout
    dbagent("plan", "DELETE FROM orders", "--db", shop, "--analyze", "--allow-writes", status=3)
