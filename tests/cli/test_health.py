"""dbagent health and performance_report, and the faults that take a server of their own."""

import contextlib
import csv
import io
import json
import os
import sqlite3
import subprocess

import pytest

from support import servers
from support.postgres import psql

FIX = "CREATE INDEX orders_customer_id_idx ON orders (customer_id);"


def check(dbagent, database, *options):
    report = json.loads(dbagent("health", "--db", database, "--json", *options).stdout)
    findings = {finding["kind"]: finding for finding in report["findings"]}
    return findings, {section["id"]: section for section in report["sections"]}


@contextlib.contextmanager
def own_server(start):
    with servers.scratch_servers(offers_tls=False) as scratch:
        started = servers.start_or_skip(lambda: start(scratch))
        yield next(iter(started.values()), None) or pytest.skip("the server is not installed")


def test_outputs(dbagent, shop):
    findings, sections = check(dbagent, shop)
    assert list(findings) == ["unindexed_foreign_key"]
    assert findings["unindexed_foreign_key"]["sql"] == FIX
    assert sections["server"]["rows"][0]["size_bytes"] == os.path.getsize(shop)
    assert (sections["integrity"]["status"], sections["integrity"]["rows"]) == ("skipped", None)
    assert check(dbagent, shop, "--deep")[1]["integrity"]["rows"] == []

    text = dbagent("health", "--db", shop).stdout
    assert ": 1 suggestion\n" in text and f"Fix: {FIX}" in text
    rows = csv.DictReader(io.StringIO(dbagent("health", "--db", shop, "--output", "csv").stdout))
    assert [(row["severity"], row["table"], row["sql"]) for row in rows] == [
        ("notice", "orders", FIX)]

    result = json.loads(dbagent("tool", "performance_report", "--db", shop).stdout)
    assert FIX in result["text"] and result["data"]["tab"]["kind"] == "health"

    dbagent("query", "--db", shop, "--allow-writes", FIX)
    assert "No problems found" in dbagent("health", "--db", shop).stdout


@pytest.mark.parametrize("words", [["health"], ["plan", "SELECT * FROM orders"]])
def test_a_report_that_cannot_be_written_is_a_failure(binary, environment, shop, words):
    with open("/dev/full", "w") as full:
        done = subprocess.run([binary, *words, "--db", shop], stdout=full, stderr=subprocess.PIPE,
                              env=environment, text=True, timeout=120)
    assert (done.returncode, "No space left" in done.stderr) == (1, True)


def test_failures(dbagent, shop, tmp_path, closed_port):
    assert "Cannot connect" in dbagent(
        "health", "--db", f"postgres://127.0.0.1:{closed_port}/shop", status=1).stderr
    sqlite3.connect(tmp_path / "other.db").execute("CREATE TABLE t (id)")
    assert "one database at a time" in dbagent(
        "health", "--db", shop, "--db", tmp_path / "other.db", status=2).stderr


@pytest.mark.parametrize("old, new", [(b"email TEXT, country TEXT", b"email NOT NULL, country "),
                                      (b"\x0d\0\0\0\x04", b"\x77\0\0\0\x04")],
                         ids=["broken-rule", "broken-page"])
def test_a_damaged_file(dbagent, shop, old, new):
    whole = shop.read_bytes()
    shop.write_bytes(new.join(whole.rsplit(old, 1)))
    assert check(dbagent, shop, "--deep")[0]["damaged_file"]["severity"] == "critical"


STRAIN = """
CREATE TABLE old AS SELECT n FROM generate_series(1, 3000) AS n;
CREATE TABLE wide AS SELECT repeat('x', 1000) FROM generate_series(1, 2000);
SET work_mem = '64kB';
DO $$ BEGIN
  FOR i IN 1..1000 LOOP PERFORM n FROM old ORDER BY n; END LOOP;
  FOR i IN 1..100 LOOP PERFORM count(*) FROM wide; END LOOP;
END $$;
UPDATE pg_class SET relfrozenxid = '2700000000' WHERE relname = 'old';
SELECT pg_create_physical_replication_slot('forgotten', true);
ALTER SYSTEM SET autovacuum = off;
SELECT pg_reload_conf(), pg_stat_force_next_flush();
"""


def test_a_strained_postgres(dbagent):
    options = ["--shared_buffers=1MB", "--max_connections=4"]
    with own_server(lambda scratch: scratch.start_postgres(*options)) as url:
        psql(url, STRAIN)
        findings, sections = check(dbagent, url)
        assert set(findings) == {"wraparound", "connections", "autovacuum_off", "inactive_slot",
                                 "cache_misses", "temporary_files"}
        assert findings["wraparound"]["table"] == "old"
        assert "CREATE EXTENSION pg_stat_statements" in sections["statements"]["note"]

        psql(url, "\n".join(finding["sql"] or "" for finding in findings.values()))
        assert not {"wraparound", "autovacuum_off", "inactive_slot"} & set(check(dbagent, url)[0])


def test_mariadb_without_performance_schema(dbagent):
    with own_server(lambda scratch: scratch.start_mariadb(instrumented=False)) as server:
        def run(script):
            port = server.rpartition(":")[2].partition("/")[0]
            subprocess.run(["mariadb", "--no-defaults", "-h127.0.0.1", f"-P{port}", "-uroot"],
                           input=script, text=True, check=True, stdout=subprocess.DEVNULL,
                           env={**os.environ, "MYSQL_PWD": servers.PASSWORD})

        # With no database named, every one is checked.
        url = server.rpartition("/")[0]
        run("""CREATE DATABASE shop; USE shop;
               CREATE TABLE t (a int, b int, c int, KEY idle (a), KEY busy (b), KEY twice (b));
               INSERT INTO t SELECT seq, seq, seq FROM seq_1_to_12000; ANALYZE TABLE t;""")
        findings, sections = check(dbagent, url)
        assert list(findings) == ["duplicate_index"]
        assert "userstat" in sections["index_use"]["note"]
        assert "performance_schema" in sections["statements"]["note"]
        assert sections["cache"]["rows"][0]["hit_percent"] > 0

        run("SET GLOBAL userstat = ON")
        run("USE shop; SELECT c FROM t WHERE b = 5;" + "SELECT sum(c) FROM t;" * 120)
        findings, _ = check(dbagent, url)
        assert set(findings) == {"duplicate_index", "unused_index", "full_scans"}
        assert findings["unused_index"]["sql"] == "DROP INDEX idle ON shop.t;"
