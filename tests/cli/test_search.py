"""Large schemas: the search's embeddings and caches, and the size of the first request."""

import contextlib
import hashlib
import json
import os
import shutil
import signal
import socket
import sqlite3
import struct
import subprocess
import threading
import time
from pathlib import Path

import pytest

from support.embedder import Embedder
from support.model_server import call, say

PASSWORD = "hunter2"


def change(path, script):
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.executescript(f"BEGIN; {script}; COMMIT")


def add_tables(path, count):
    columns = ", ".join(f"measured_attribute_{i} VARCHAR(200)" for i in range(25))
    change(path, ";".join(f"CREATE TABLE regional_ledger_{i} (id INTEGER PRIMARY KEY, {columns})"
                          for i in range(count)))


@pytest.fixture
def search(dbagent, shop):
    """Gives the names that were found, and how the search went."""
    def run(query, *flags):
        done = dbagent("tool", "search_tables", "--args", json.dumps({"query": query}),
                       "--db", shop, *flags)
        assert PASSWORD not in done.stdout + done.stderr
        data = json.loads(done.stdout)["data"]
        return [table["name"] for table in data["tables"]], data["searches"][0]

    return run


@pytest.fixture
def index_file(environment):
    return Path(environment["HOME"]) / ".cache/dbagent/search.db"


@pytest.fixture
def embedder(dbagent, environment):
    server = Embedder()
    dbagent("provider", "add", "vectors", "--base-url", server.url)
    environment.update(DBAGENT_EMBED_PROVIDER="vectors", DBAGENT_EMBED_MODEL="synonyms")
    yield server
    server.close()


class Redis:
    def __init__(self, folder, *options):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.process = subprocess.Popen(
            ["redis-server", "--bind", "127.0.0.1", "--save", "", "--requirepass", PASSWORD,
             *(str(option).format(port=self.port) for option in options)],
            cwd=folder, stdout=subprocess.PIPE)
        assert any(b"eady to accept connections" in line for line in self.process.stdout)

    def run(self, *words, last=None):
        return subprocess.run(["redis-cli", "-p", str(self.port), "-n", "3", "--raw",
                               *(["-x"] if last else []), *words], input=last, check=True,
                              env={**os.environ, "REDISCLI_AUTH": PASSWORD},
                              capture_output=True).stdout[:-1]

    def keys(self, kind="*"):
        return self.run("KEYS", f"dbagent:*:{kind}:*").decode().split()

    def forge(self, key, value):
        seal = hashlib.md5(key.removeprefix("dbagent:").encode() + value).digest()
        self.run("SET", key, last=seal + value)


@pytest.fixture
def start_redis(tmp_path):
    if not shutil.which("redis-server") and not os.environ.get("CI"):
        pytest.skip("redis-server is not installed")
    servers = []
    yield lambda *options: servers.append(Redis(tmp_path, *options)) or servers[-1]
    for server in servers:
        server.process.kill()
        server.process.communicate()


@pytest.fixture
def redis(start_redis, environment):
    server = start_redis("--port", "{port}")
    environment["DBAGENT_REDIS_URL"] = f"redis://:{PASSWORD}@127.0.0.1:{server.port}/3"
    return server


def test_the_index_persists_and_may_be_lost(search, shop, index_file):
    assert "index_from" not in search("customers")[1]
    assert search("orders")[1]["index_from"] == "file"
    assert index_file.stat().st_mode & 0o777 == 0o600

    change(shop, "CREATE TABLE parcels (id)")
    assert search("parcels")[0] == ["parcels"]

    index_file.write_bytes(b"damaged" * 1000)
    assert search("parcels")[0] == ["parcels"]
    assert search("parcels")[1]["index_from"] == "file"

    index_file.unlink()
    index_file.mkdir()
    found, how = search("parcels")
    assert found == ["parcels"] and "Cannot use the search index" in how["problems"][0]


def test_tables_that_are_used_come_first(dbagent, search, shop, model):
    assert search(None)[0] == ["big_orders", "customers", "orders"]
    model.script(call("describe_table", table="customers"),
                 call("query", sql="WITH o AS (SELECT id FROM orders) SELECT count(*) FROM o"),
                 say("Four."))
    dbagent("ask", "How many orders?", "--db", shop, *model.flags)
    assert search(None)[0] == ["orders", "customers", "big_orders"]
    assert search(None, "--scope", "customers,orders")[0] == ["customers", "orders"]


@pytest.mark.parametrize("variable, pause, is_kept", [
    ("NOTHING", 1.2, True), ("DBAGENT_CACHE_ITEMS", 0, False),
    ("DBAGENT_CACHE_SECONDS", 1.2, False)])
def test_memory_keeps_what_it_is_told_to(dbagent, shop, model, environment, variable, pause,
                                         is_kept):
    environment[variable] = "1"
    first, other, again = (call("search_tables", query=word) for word in ("total", "name", "total"))
    again.delay = pause
    model.script(first, other, again, say("Found."))
    dbagent("ask", "Where?", "--db", shop, *model.flags)

    store = Path(environment["HOME"], ".local/share/dbagent/store.db")
    with contextlib.closing(sqlite3.connect(store)) as saved:
        assert ('"ranking_from":"memory"' in "".join(saved.iterdump())) == is_kept


def test_search_spans_the_databases(dbagent, shop, tmp_path):
    change(tmp_path / "depot.db", "CREATE TABLE parcels (order_ref, weight); CREATE TABLE vans (a)")

    def find(**arguments):
        result = json.loads(dbagent("tool", "search_tables", "--args", json.dumps(arguments),
                                    "--db", shop, "--db", "depot.db").stdout)
        return [(hit["database"], hit["name"]) for hit in result["data"]["tables"]], result["text"]

    found, text = find(query="weight of the parcels of an order", limit=2)
    assert found[0] == ("depot", "parcels") and found[1][0] == "shop"
    assert text.startswith('In the database "depot":\nCREATE TABLE parcels')
    assert find(query="parcels", database="shop")[0] == []


def test_embeddings_find_synonyms_in_scope(search, shop, embedder):
    change(shop, "CREATE TABLE payroll (salary); CREATE TABLE notes (body)")
    scope = "--scope", "customers,orders,notes"
    found, how = search("buyers", *scope)
    assert found[0] == "customers" and how["embeddings"] and how["tables_embedded"] == 3
    assert "payroll" not in str(embedder.texts) and "Alder" not in str(embedder.texts)

    embedder.texts.clear()
    change(shop, "ALTER TABLE notes ADD author")
    assert search("purchases", *scope)[0][0] == "orders"
    assert embedder.texts == ["purchases", "notes: body, author."]


@pytest.mark.parametrize("provider, problem", [
    ("ollama", "Cannot reach Ollama"),
    ("anthropic", "no API key"),
    ("nobody", "no provider"),
])
def test_a_failing_embedder_leaves_keywords(search, environment, provider, problem):
    environment.update(DBAGENT_EMBED_PROVIDER=provider, DBAGENT_EMBED_MODEL="any")
    found, how = search("customers")
    assert found[0] == "customers" and not how["embeddings"] and problem in how["problems"][0]


def test_indexing_stops_and_resumes(dbagent, binary, environment, shop, embedder):
    add_tables(shop, 100)
    embedder.stalls_after = 30
    with subprocess.Popen([binary, "index", "--db", shop], env=environment, text=True,
                          stderr=subprocess.PIPE) as process:
        assert embedder.stalled.wait(60)
        process.send_signal(signal.SIGINT)
        assert "Indexing tables: 0 of 103" in process.communicate(timeout=60)[1]
    assert process.returncode == 130

    embedder.stalls_after = 1000
    done = dbagent("index", "--db", shop).stdout
    assert done.startswith("shop: 103 tables, with embeddings") and "(103 new)" not in done
    assert "(0 new)" in dbagent("index", "--db", shop).stdout


def test_redis_shares_the_work(dbagent, search, shop, redis, embedder, index_file):
    dbagent("tool", "describe_table", "--args", '{"table": "orders"}', "--db", shop)
    assert search("buyers")[1]["tables_embedded"] == 3
    for key in redis.keys():
        assert 3000 < int(redis.run("TTL", key)) <= 3600
        assert not any(word in key.encode() + redis.run("GET", key)
                       for word in (PASSWORD.encode(), b"buyers", b"shop"))

    # As on another computer.
    index_file.unlink()
    embedder.texts.clear()
    found, how = search("buyers")
    assert found[0] == "customers" and how["ranking_from"] == "redis" and not embedder.texts
    assert search("purchases")[1]["embeddings"] and embedder.texts == ["purchases"]
    assert search(None)[0][0] == "orders"
    assert "ranking_from" not in search("buyers", "--scope", "customers")[1]


def test_redis_keeps_for_as_long_as_it_is_told(search, redis, environment):
    environment["DBAGENT_REDIS_SECONDS"] = "90000"
    search("customers")
    assert 89000 < int(redis.run("TTL", redis.keys("ranking")[0])) <= 90000


def test_redis_cannot_widen_the_scope(dbagent, search, shop, redis):
    scope = "--scope", "orders"
    dbagent("tool", "describe_table", "--args", '{"table": "customers"}', "--db", shop)
    everything, = redis.keys("hot")
    dbagent("tool", "describe_table", "--args", '{"table": "orders"}', "--db", shop, *scope)
    scoped, = set(redis.keys("hot")) - {everything}
    search("customers", *scope)

    redis.forge(scoped, redis.run("GET", everything)[16:])
    redis.forge(redis.keys("ranking")[0], b"".join(struct.pack("IIf", i, 1, 1) for i in range(9)))
    found, how = search("customers", *scope)
    assert found == ["orders"] and how["ranking_from"] == "redis"
    assert search(None, *scope)[0] == ["orders"]


@pytest.mark.parametrize("fault, problem", [
    ("hangs", "does not answer"),
    ("ends", "refused"),
    ("changes its password", "refused the password"),
    ("is full", "refuses to store"),
])
def test_a_redis_that_fails_is_passed_over(search, redis, fault, problem):
    if fault == "hangs":
        redis.process.send_signal(signal.SIGSTOP)
    elif fault == "ends":
        redis.process.kill()
        redis.process.wait()
    else:
        redis.run("CONFIG", "SET", *(("maxmemory", "1") if fault == "is full" else
                                     ("requirepass", "other")))
    found, how = search("customers")
    assert found[0] == "customers" and problem in how["problems"][0]


@pytest.mark.parametrize("reply", [b"*2000000000\r\n", b"$2000000000\r\nx", b"HTTP/1.1 400\r\n"])
def test_a_server_that_is_not_redis(search, environment, reply):
    def answer(server):
        with server.accept()[0] as client, contextlib.suppress(ConnectionError):
            client.sendall(reply)
            while client.send(b"x"):
                time.sleep(0.1)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=answer, args=[server], daemon=True).start()
        environment["DBAGENT_REDIS_URL"] = f"redis://127.0.0.1:{server.getsockname()[1]}"
        found, how = search("customers")
    assert found[0] == "customers" and "Cannot use Redis" in how["problems"][0]


def test_redis_over_tls_needs_a_trusted_certificate(search, start_redis, environment, tmp_path):
    subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj "
                   "/CN=localhost -keyout key.pem -out cert.pem".split(), cwd=tmp_path, check=True,
                   capture_output=True)
    server = start_redis("--port", 0, "--tls-port", "{port}", "--tls-cert-file", "cert.pem",
                         "--tls-key-file", "key.pem", "--tls-auth-clients", "no")
    environment["DBAGENT_REDIS_URL"] = f"rediss://:{PASSWORD}@127.0.0.1:{server.port}"
    # LeakSanitizer can crash on the thread-local storage of GIO's TLS module.
    environment["ASAN_OPTIONS"] = "detect_leaks=0"
    assert "certificate" in search("customers")[1]["problems"][0]


def test_the_first_request_is_small(dbagent, shop, model):
    add_tables(shop, 2000)
    model.details = {"context_length": 1_000_000}
    model.script(call("search_tables", query="ledger 1234"), say("Found."))
    dbagent("ask", "Which regional ledgers hold orders?", "--db", shop, *model.flags,
            "--allow-writes", "--allow-ddl", "on")

    first = model.requests[0]
    assert {"execute", "search_tables"} < {tool["function"]["name"] for tool in first["tools"]}
    assert "CREATE TABLE orders" in first["messages"][0]["content"]
    assert len(json.dumps(first, separators=(",", ":"))) < 24_000
    assert "regional_ledger_1234 (" in model.requests[1]["messages"][-1]["content"]


def test_a_turn_notices_others_ddl(binary, environment, shop, model):
    held = threading.Event()
    model.script(say("Hello.", hold=held), say("Yes."))
    with subprocess.Popen([binary, "chat", "--plain", "--db", shop, *model.flags], text=True,
                          env=environment, stdin=subprocess.PIPE) as process:
        print("Hello", file=process.stdin, flush=True)
        while not model.requests and process.poll() is None:
            time.sleep(0.05)
        change(shop, "CREATE TABLE parcels (id)")
        held.set()
        process.communicate("And now?\n", timeout=60)

    assert ["parcels" in request["messages"][0]["content"] for request in model.requests] == [
        False, True]
