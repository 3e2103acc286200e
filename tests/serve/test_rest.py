"""dbagent serve: its routes, its token and its limits."""

import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.model_server import call, say
from support.postgres import psql, scratch_database
from support.rest import PREFIX, RestServer

EMAILS = "SELECT id, email FROM customers ORDER BY id"
LISTS = ["roles", "formats", "intents", "drivers", "schemas", "schemas/main"]


@pytest.fixture
def serve(binary, environment, shop, model):
    servers = []

    def start(*words, database=shop):
        command = [binary, "serve", "--db", database, *model.flags, *words]
        servers.append(RestServer(command, environment))
        return servers[-1]

    yield start
    for server in servers:
        if server.process.returncode is None:
            server.close()


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def read_event(reply):
    name, data, blank = (reply.readline().decode() for _ in range(3))
    assert blank == "\n"
    return name.removeprefix("event: ").strip(), json.loads(data.removeprefix("data: "))


def test_the_lists(serve):
    server = serve("--scope", "orders,big_orders")
    lists = {path: server.request(path)[1] for path in LISTS}

    assert {"value": "data_analyst", "label": "Data Analyst"} in lists["roles"]["roles"]
    assert {"value": "query_only", "label": "Query Only"} in lists["formats"]["formats"]
    assert {"value": "show_data", "label": "Show Data"} in lists["intents"]["intents"]
    assert {"name": "postgres", "label": "PostgreSQL",
            "toolkit": "PostgreSQL"} in lists["drivers"]["drivers"]
    assert lists["schemas"] == {"schemas": [lists["schemas/main"]]}
    assert lists["schemas/main"] == server.request("schemas/shop_main")[1] == {
        "database_name": "shop", "schema": "main", "database_type": "sqlite", "table_count": 1,
        "view_count": 1, "total_rows": 4, "partition": "shop_main", "tables": ["orders"],
        "views": ["big_orders"]}
    assert server.request("schemas/no%20such") == (
        404, {"error": {"code": "not_found", "message": 'There is no schema named "no such".'}})


def test_a_client_may_use_its_connection_again(serve, model):
    server = serve()
    model.script(say("Tea"))
    connection = server.connect()
    assert server.request("roles", connection=connection, Authorization="none")[0] == 401
    assert server.request("nowhere", connection=connection)[0] == 404
    first = connection.sock
    for path, body in [("roles", None), ("ask", {"question": "What sells?"}), ("roles", None)]:
        assert server.request(path, body, connection=connection)[0] == 200

    model.script(say("Coffee"))
    stream = server.send("ask", {"question": "And?", "stream": True}, connection).getresponse()
    assert b"event: answer" in stream.read()
    assert server.request("roles", connection=connection)[0] == 200
    assert first is not None and connection.sock is first

    for _ in range(100):
        assert server.request("roles", connection=connection)[0] == 200
    assert connection.sock is not first


def test_requests_may_be_sent_ahead(serve):
    server = serve()
    head = f"GET {PREFIX}roles HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {server.token}\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as client:
        client.sendall(f"{head}\r\n{head}\r\n{head}Connection: close\r\n\r\n".encode())
        assert client.makefile().read().count("200 OK") == 3


def test_a_connection_that_its_client_leaves_is_closed(serve):
    server = serve()

    def count_sockets():
        files = Path(f"/proc/{server.process.pid}/fd").iterdir()
        return sum(file.is_socket() for file in files)

    before = count_sockets()
    for _ in range(20):
        server.request("roles")
        server.connect().connect()
    wait_for(lambda: count_sockets() == before)


def test_every_route_needs_the_token(serve, environment, model):
    made = [serve().token for _ in range(2)]
    environment["DBAGENT_SERVE_TOKEN"] = "chosen"
    server = serve()

    assert made[0] != made[1] and len(made[0]) == 64 and "chosen" not in server.said
    for header in "", "Bearer", "Bearer chose", "Bearer chosen2", "Basic chosen", "chosen":
        for path in [*LISTS, "nowhere"]:
            assert server.request(path, Authorization=header)[0] == 401
        assert server.request("ask", {"question": "Hello?"}, Authorization=header)[0] == 401
    assert server.request("roles", Authorization="bearer chosen")[0] == 200
    assert model.requests == []


def test_asking_and_following_up(serve, model):
    server = serve()
    model.script(call("query", sql=EMAILS), say("Three."), say("As I said."))
    status, first = server.request("ask", {"question": "Who buys?", "role": "data_analyst"})

    assert (status, first["answer"], first["role"]) == (200, "Three.", "data_analyst")
    assert first["data"][0] == {"id": 1, "email": "alder@example.com"}
    assert "alder@" not in json.dumps(model.requests)

    second = server.request("ask", {"question": "Sure?", "conversation": first["conversation"]})[1]
    assert (second["answer"], second["tool_calls"]) == ("As I said.", [])
    assert "Who buys?" in json.dumps(model.requests[-1])


def test_the_owners_other_conversations_are_out_of_reach(serve, dbagent, model):
    model.script(say("Private."))
    owners = json.loads(dbagent("ask", "Hello?", "--demo", "--json", *model.flags).stdout)
    server = serve()

    for name in owners["conversation"], "last":
        assert server.request("ask", {"question": "Again?", "conversation": name})[0] == 404


def test_a_conversation_that_also_read_an_unserved_database_is_out_of_reach(
        serve, dbagent, model, shop):
    def ask(*words):
        return json.loads(dbagent("ask", "Hello?", "--json", *model.flags, *words).stdout)

    model.script(say("Both."), call("query", sql="SELECT 1"), say("One."), say("Now the shop."),
                 say("Its tables are these."), say("Now the shop."))
    both = ask("--db", shop, "--demo")["conversation"]
    moved = ask("--demo")["conversation"]
    ask("--db", shop, "--resume", moved)
    only_spoke = ask("--demo")["conversation"]
    ask("--db", shop, "--resume", only_spoke)
    server = serve()

    for name in both, moved, only_spoke:
        assert server.request("ask", {"question": "Again?", "conversation": name})[0] == 404


def test_a_client_gets_no_files_or_shell(serve, environment, model):
    environment.update(DBAGENT_ALLOW_SYSTEM="true", DBAGENT_ALLOW_SHELL="true")
    model.script(call("list_dir"), call("bash", command="true"), say("No."))
    answer = serve("--yes").request("ask", {"question": "What is here?"})[1]

    assert [made["ok"] for made in answer["tool_calls"]] == [False, False]


def test_a_stream_arrives_as_it_is_written(serve, model):
    hold = threading.Event()
    model.script(call("query", sql=EMAILS), say("Three.", hold=hold))
    reply = serve().send("ask", {"question": "Who buys?", "stream": True}).getresponse()

    assert reply.getheader("Content-Type") == "text/event-stream"
    assert [read_event(reply) for _ in range(3)] == [
        ("tool_call", {"name": "query"}), ("tool_result", {"ok": True, "query": EMAILS}),
        ("text", {"text": "Three."})]
    hold.set()
    name, answer = read_event(reply)
    assert (name, answer["row_count"], reply.read()) == ("answer", 3, b"")


def test_a_failure_of_the_model(serve, model):
    server = serve()
    model.script(say("Out of credit", status=402), call("list_tables"), say("No", status=402))
    status, body = server.request("ask", {"question": "Who buys?"})
    assert status == 502 and "Out of credit" in body["error"]["message"]

    reply = server.send("ask", {"question": "Who?"}, Accept="text/event-stream").getresponse()
    assert [read_event(reply)[0] for _ in range(3)] == ["tool_call", "tool_result", "error"]


def test_bad_requests(serve, model):
    server = serve()
    for path, body, status, words in [
            ("ask", "", 400, "not a JSON object"), ("ask", "[1]", 400, "not a JSON object"),
            ("ask", b'{"question": "\xff"}', 400, "not a JSON object"),
            ("ask", {"question": " "}, 400, "empty"), ("ask", {"question": 1}, 400, "a string"),
            ("ask", {"questoin": "a"}, 400, "Did you mean"),
            ("ask", {"question": "a", "role": "king"}, 400, "data_analyst"),
            ("ask", {"question": "a", "database": "other.db"}, 404, "other.db"),
            ("ask", {"question": "a" * 1_000_000}, 413, "1 MB"),
            ("ask", iter([b" " * 100_000] * 30), 413, "1 MB"),
            ("ask", None, 405, "method"), ("roles", "{}", 405, "method"), ("", None, 404, "route")]:
        got, reply = server.request(path, body)
        assert got == status and words in reply["error"]["message"], (words, got, reply)
    assert model.requests == []


def test_turns_past_the_limit_wait_and_then_are_turned_away(serve, model):
    server, hold = serve(), threading.Event()
    model.script(*[say("Done.", hold=hold)] * 108)
    with ThreadPoolExecutor(110) as pool:
        def ask(count):
            return [pool.submit(server.request, "ask", {"question": "Hm?"}) for _ in range(count)]

        asked = ask(8)
        wait_for(lambda: len(model.requests) == 8)
        asked += ask(102)
        wait_for(lambda: sum(one.done() for one in asked) == 2)
        assert len(model.requests) == 8 and server.request("roles")[0] == 200
        hold.set()

    assert sorted(one.result()[0] for one in asked) == [200] * 108 + [429] * 2


@pytest.mark.parametrize("ending", ["plain", "stream", "shutdown"])
def test_an_abandoned_turn_is_cancelled_on_the_database(serve, model, ending):
    slow = "SELECT count(*) FROM generate_series(1, 100000) a, generate_series(1, 100000) b"
    model.script(call("query", sql=slow))
    with scratch_database("CREATE TABLE t (a int)") as url:
        def is_running():
            return psql(url, "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
                        "AND state = 'active' AND query LIKE 'SELECT count(*) FROM gen%'") != ""

        server = serve("--timeout-ms", 600_000, database=url)
        connection = server.send("ask", {"question": "How many?", "stream": ending == "stream"})
        wait_for(is_running)
        (server if ending == "shutdown" else connection).close()
        wait_for(lambda: not is_running())


def test_a_port_that_is_taken_or_wrong(serve, dbagent, shop):
    taken = dbagent("serve", "--db", shop, "--port", serve().port, status=1)
    assert "already in use" in taken.stderr
    assert "65535" in dbagent("serve", "--db", shop, "--port", "70000", status=2).stderr
