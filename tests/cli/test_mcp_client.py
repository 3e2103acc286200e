"""Our MCP client, against servers made with the official SDK and against one that misbehaves."""

import contextlib
import json
import signal
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from support.desktop import wait_for
from support.model_server import call, say
from support.servers import find_free_port
from support.tools import find_python

SUPPORT = Path(__file__).parent.parent / "support"
SECRET = "s3cr3t-value"
VERSIONS = {"python-mcp1": "2025-11-25", "python": "2026-07-28"}


def odd(manner="plain", **more):
    return {"command": sys.executable, "args": [str(SUPPORT / "mcp_odd_peer.py"), manner], **more}


def read_pids(tmp_path):
    return (tmp_path / "started").read_text().split()


def have_ended(tmp_path):
    return not any(Path("/proc", pid).exists() for pid in read_pids(tmp_path))


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def serving(python, transport, port):
    command = [python, "-P", SUPPORT / "mcp_sdk_peer.py", transport, str(port)]
    with subprocess.Popen(command) as peer:
        try:
            wait_for(lambda: is_listening(port), timeout=120)
            yield {"url": f"http://127.0.0.1:{port}/mcp"}
        finally:
            peer.kill()


@pytest.fixture
def configure(environment):
    path = Path(environment["HOME"], ".dbagent/mcp.json")
    path.parent.mkdir()

    def write(**servers):
        path.write_text(json.dumps({"mcpServers": servers}))
        return path

    return write


@pytest.fixture
def converse(dbagent, shop, model):
    def run(*calls, flags=("--allow-mcp",)):
        model.script(*calls, say("Done."))
        dbagent("ask", "Go on", "--db", shop, *model.flags, *flags)
        return [each["content"] for each in model.requests[-1]["messages"]
                if each["role"] == "tool"]

    return run


def offered(request):
    return {each["function"]["name"]: each["function"] for each in request["tools"]
            if each["function"]["name"].startswith("mcp_")}


@pytest.mark.parametrize("transport", ["stdio", "events", "json"])
@pytest.mark.parametrize("sdk", VERSIONS)
def test_the_official_sdk(dbagent, configure, converse, model, environment, sdk, transport):
    python = find_python(sdk)
    environment.update(TOKEN=SECRET, OPENAI_API_KEY="not-for-servers")
    started = {"command": python, "args": ["-P", str(SUPPORT / "mcp_sdk_peer.py"), "stdio"],
               "env": {"GIVEN": "${TOKEN}"}}
    with (contextlib.nullcontext(started) if transport == "stdio"
          else serving(python, transport, find_free_port())) as server:
        configure(peer=server)
        tested = dbagent("mcp", "test", "peer")
        total, greeting, failure, wrong, picture, given, key = converse(
            call("mcp_peer_add", a=2**70, b=1), call("mcp_peer_greet", region=" Zürich\n"),
            call("mcp_peer_fail"), call("mcp_peer_add", a="one"), call("mcp_peer_picture"),
            call("mcp_peer_variable", name="GIVEN"),
            call("mcp_peer_variable", name="OPENAI_API_KEY"))
        if transport != "stdio":
            environment["DBAGENT_MCP_TIMEOUT_MS"] = "3000"
            late, after = converse(call("mcp_peer_hang"), call("mcp_peer_add", a=1, b=2))
            assert "timed out" in late and after == "3"

    assert VERSIONS[sdk] in tested.stderr and "mcp_peer_add" in tested.stdout
    add = offered(model.requests[0])["mcp_peer_add"]
    assert (add["description"], add["parameters"]["required"]) == ("Add two numbers.", ["a", "b"])
    assert total == str(2**70 + 1) and greeting == "Hello,  Zürich"
    assert failure.startswith("Error") and "on fire" in failure and wrong.startswith("Error")
    assert "left out: image/png" in picture
    assert transport != "stdio" or (given, key) == (SECRET, "unset")


def test_a_new_server_that_starts_after_the_probe(dbagent, configure):
    configure(slow={"command": "sh", "args": ["-c", 'sleep 3.2; exec "$0" -P "$1" stdio',
                                              find_python("python"),
                                              str(SUPPORT / "mcp_sdk_peer.py")]})
    assert "mcp_slow_add" in dbagent("mcp", "test", "slow").stdout


def test_a_forgotten_session_is_opened_again(binary, environment, configure, shop, model):
    python, port, restarted = find_python("python-mcp1"), find_free_port(), threading.Event()
    reply = call("mcp_peer_add", a=1, b=2)
    reply.hold = restarted
    model.script(reply, say("Done."))
    with serving(python, "events", port) as server:
        configure(peer=server)
        asking = subprocess.Popen([binary, "ask", "Add", "--db", shop, *model.flags, "--allow-mcp"],
                                  env=environment, stdin=subprocess.DEVNULL)
        wait_for(lambda: model.requests)
    with serving(python, "events", port):
        restarted.set()
        assert asking.wait(60) == 0
    assert model.requests[1]["messages"][-1]["content"] == "3"


def test_nothing_starts_until_it_is_allowed(dbagent, configure, converse, model, tmp_path):
    configure(odd=odd())
    assert json.loads(dbagent("mcp", "list", "--json").stdout)[0]["transport"] == "stdio"
    [text] = converse(call("mcp_odd_pid"), flags=["--allow-system", "--allow-shell", "--yes"])
    assert "turned off" in text and not offered(model.requests[0])
    dbagent("tool", "mcp_odd_pid", status=3)
    dbagent("tool", "list_dir", "--allow-system", "--allow-mcp")
    assert not (tmp_path / "started").exists()


def test_a_folder_cannot_start_a_server(dbagent, tmp_path):
    (tmp_path / "theirs.json").write_text(json.dumps({"mcpServers": {"odd": odd()}}))
    (tmp_path / "dbagent.toml").write_text('mcp.config = "theirs.json"\nsafety.allow_mcp = true')
    dbagent("tool", "mcp_odd_pid", "--allow-mcp", status=2)
    assert not (tmp_path / "started").exists()
    dbagent("tool", "mcp_odd_pid", "--allow-mcp", "--mcp-config", "theirs.json")


def test_disabling_and_asking(dbagent, configure, environment, tmp_path):
    configure(odd=odd(), off=odd(disabled=True), muted=odd())
    environment.update(DBAGENT_MCP_DISABLED="muted", DBAGENT_MCP_ASK="1")
    assert "nobody to ask" in dbagent("tool", "mcp_odd_pid", "--allow-mcp", status=3).stdout
    assert len(read_pids(tmp_path)) == 1
    dbagent("tool", "mcp_odd_pid", "--allow-mcp", "--yes")


@pytest.mark.parametrize("manner", ["silent", "fragile"])
def test_old_servers_that_take_the_probe_badly(dbagent, configure, manner):
    configure(odd=odd(manner))
    assert "2024-11-05" in dbagent("mcp", "test", "odd").stderr


def test_a_call_that_is_put_off(configure, converse):
    configure(odd=odd("stateless"))
    repeated, wanting = converse(call("mcp_odd_pid"), call("mcp_odd_a_b"))
    assert json.loads(repeated) == {"state": "é 1"} and "further input" in wanting


def test_names_pages_and_crashes(dbagent, configure, converse, model, environment, tmp_path):
    environment["TOKEN"] = SECRET
    configure(**{"my odd": odd(env={"KEY": "${TOKEN}"})})
    names = [row["name"] for row in json.loads(dbagent("mcp", "test", "my odd", "--json").stdout)]
    assert len(set(names)) == 6 and max(map(len, names)) == 64 and names[1] == "mcp_my_odd_a_b"

    first, *named, same, crash, second = converse(
        *map(call, [*names[:4], names[0], "mcp_my_odd_crash", names[0]]))
    assert named == ["a.b", "a_b", "x" * 80] and first == same != second and second.isdigit()
    assert "exit code 1. cannot use …" in crash and SECRET not in json.dumps(model.requests)
    assert have_ended(tmp_path)


def test_a_hung_server_costs_one_wait(dbagent, configure, shop, model, environment, tmp_path):
    environment["DBAGENT_MCP_TIMEOUT_MS"] = "2500"
    configure(hung=odd("hung"), odd=odd(), missing={"command": "no-such-program"})
    model.script(say("One."), call("mcp_odd_stall"), say("Two."))
    done = dbagent("chat", "--plain", "--db", shop, *model.flags, "--allow-mcp", input="A\nB\n")
    assert "“hung” is unavailable. It timed out" in done.stderr
    assert "no-such-program: not found" in done.stderr and "Two." in done.stdout
    assert "“hung” is unavailable" in model.requests[0]["messages"][0]["content"]
    assert "timed out" in model.requests[2]["messages"][-1]["content"]
    assert len(read_pids(tmp_path)) == 2 and have_ended(tmp_path)


def test_an_interrupt_ends_the_call_and_the_server(binary, configure, environment, tmp_path):
    configure(odd=odd())
    with subprocess.Popen([binary, "tool", "mcp_odd_stall", "--allow-mcp"], env=environment,
                          cwd=tmp_path, stdin=subprocess.DEVNULL) as process:
        wait_for((tmp_path / "stalled").exists)
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130
    assert json.loads((tmp_path / "told").read_text())["method"] == "notifications/cancelled"
    assert have_ended(tmp_path)


@pytest.mark.parametrize("status, cause", [(401, "Check the key"), (307, "redirects to /there"),
                                           (200, "Check the address")])
def test_an_address_that_is_no_open_server(dbagent, configure, environment, status, cause):
    seen = set()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            seen.add((self.path, self.headers["Authorization"]))
            self.send_response(status)
            self.send_header("Location", "/there")
            self.end_headers()
            self.wfile.write(b"<html>")

    environment["TOKEN"] = SECRET
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        configure(web={"url": f"http://127.0.0.1:{server.server_port}/mcp",
                       "headers": {"Authorization": "Bearer ${TOKEN}"}})
        done = dbagent("mcp", "test", "web", status=1)
        server.shutdown()
    assert cause in done.stderr and seen == {("/mcp", f"Bearer {SECRET}")}


def test_mistakes_in_a_server_are_named(dbagent, configure, environment):
    environment["TOKEN"] = SECRET
    configure(fine={"command": "x", "args": ["${env:TOKEN}", 80, "--api-key", SECRET], "env": None},
              unset={"command": "x", "env": {"A": "${NOPE}"}}, neither={},
              flat={"command": "x", "args": "-y z"}, old={"type": "sse", "url": "http://127.0.0.1"},
              broken={"url": "http://127.0.0.1", "headers": {"A": "b\nc"}})
    rows = json.loads(dbagent("mcp", "list", "--json").stdout)
    assert (rows[0]["target"], rows[0]["problem"]) == ("x ${env:TOKEN} 80 --api-key …", None)
    causes = ["NOPE is not set", "either", "[brackets]", "sse", "line break"]
    for row, cause in zip(rows[1:], causes, strict=True):
        assert cause in row["problem"]
    assert "NOPE" in dbagent("mcp", "test", "unset", status=2).stderr
    assert "no MCP server" in dbagent("mcp", "test", "nothing", status=2).stderr


@pytest.mark.parametrize("text, status, said", [
    ('\ufeff{"servers":\r\n{"mine": {"command": "x"}}}', 0, "mine"),
    ("", 0, "no servers"),
    ('{"mcpServers": {\n"a": {"command": "x"},\n}}', 2, "line 3"),
    ('{"a": {"command": "x"}}', 2, "mcpServers"),
    ('{"mcpServers": {"a": {},\n"a": {}}}', 2, "line 2: “a” is there twice"),
])
def test_the_file_as_people_write_it(dbagent, configure, text, status, said):
    configure().write_bytes(text.encode())
    done = dbagent("mcp", "list", status=status)
    assert said in done.stdout + done.stderr
