"""A server dies in mid-turn. The window says so, and the next question works once it is back."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest

from support.chat import Chat, list_saved
from support.databases import run_mysql
from support.desktop import wait_for
from support.model_server import ScriptedModel, call, say
from support.postgres import psql, scratch_database
from support.processes import is_running, list_children
from support.servers import scratch_servers, start_or_skip

TABLE = "CREATE TABLE visits (id integer); INSERT INTO visits VALUES (1), (2), (3);"
COUNT = "SELECT 1000 + count(*) FROM visits"
ENDLESS = "SELECT count(*) FROM " + ", ".join(f"visits v{n}" for n in range(25))
PATIENT = ("--timeout-ms", 600000)


@pytest.fixture
def servers():
    with scratch_servers(offers_tls=False) as private:
        yield private


@pytest.fixture
def folder():
    """Its path is short enough for a socket's."""
    with tempfile.TemporaryDirectory() as name:
        yield name


def start(starter):
    return list((start_or_skip(starter) or pytest.skip("the server is not installed")).values())


def is_counting(url):
    if url.startswith("mysql"):
        return run_mysql(url, "SELECT 1 FROM information_schema.processlist "
                              "WHERE info LIKE 'SELECT count(*) FROM visits v0%'")
    return psql(url, "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
                     "AND state = 'active' AND query LIKE 'SELECT count(*) FROM visits v0%'")


def live_through(chat, model, url, outage, complaint):
    model.script(call("query", sql=ENDLESS), say("That broke off"))
    chat.ask("Count for a long time")
    chat.window.wait(lambda: is_counting(url), "the query to run")
    with outage:
        chat.expect("That broke off")
        assert "connection" in model.requests[-1]["messages"][-1]["content"]
        assert complaint in chat.run_query(model, COUNT, "It is still away")
    assert "1003" in chat.run_query(model, COUNT, "It is back")


@pytest.mark.parametrize("name", ["postgres", "mariadb"])
def test_the_database(launch, servers, model, environment, name):
    url, = start(getattr(servers, f"start_{name}"))
    if name == "postgres":
        psql(url, TABLE + "CHECKPOINT")
    else:
        url = url.removesuffix("mysql") + "site"
        run_mysql(url.removesuffix("site"), "SET GLOBAL innodb_flush_log_at_trx_commit = 1;"
                                            "CREATE DATABASE site; USE site;" + TABLE)

    chat = Chat(launch("--db", url, *PATIENT, *model.flags))
    live_through(chat, model, url, servers.killed(name), "onnect")
    assert {"that broke off", "it is back"} <= set(list_saved(environment["HOME"]))


def test_the_tunnel(launch, servers, model, environment, tmp_path):
    gateway, key = start(servers.start_sshd)
    host_key = (servers.folder / "ssh-host.pub").read_text()
    (tmp_path / "known_hosts").write_text(f"gateway {host_key}")
    (tmp_path / "config").write_text(
        f"HostKeyAlias gateway\nUserKnownHostsFile {tmp_path}/known_hosts\nIdentityFile {key}\n")
    (tmp_path / "ssh").write_text(
        f'#!/bin/sh\nexec {shutil.which("ssh")} -F {tmp_path}/config "$@"\n')
    (tmp_path / "ssh").chmod(0o700)
    environment["PATH"] = f"{tmp_path}:{environment['PATH']}"

    with scratch_database(TABLE) as url:
        window = launch("--db", f"{url}?ssh={gateway}", *PATIENT, *model.flags)
        chat = Chat(window)
        live_through(chat, model, url, servers.killed("sshd"), "SSH tunnel")
        wait_for(lambda: not is_counting(url), "the server to give up the query", 20)

        ssh, = list_children(window.process.pid)
        os.kill(ssh, signal.SIGKILL)
        assert "1003" in chat.run_query(model, COUNT, "Through a new tunnel")
        ssh, = list_children(window.process.pid)
        window.close()
        wait_for(lambda: not is_running(ssh), "ssh to end")


def test_the_model_server(launch, shop, environment):
    model, hold = ScriptedModel(), threading.Event()
    chat = Chat(launch("--db", shop, *model.flags))
    model.script(say("Half a thought", hold=hold, breaks_off=True))
    chat.ask("How many orders?")
    chat.window.find(containing="Half a thought")
    model.close()
    hold.set()
    chat.window.click("Retry")
    chat.expect("Connection refused")

    with contextlib.closing(ScriptedModel(model.server_port)) as model:
        model.script(say("Four orders"))
        chat.window.click("Retry")
        chat.expect("Four orders")
    assert list_saved(environment["HOME"]) == ["how many orders?", "four orders"]


@pytest.mark.skipif(not shutil.which("llama-server"), reason="llama-server is not installed")
def test_the_local_model(launch, shop, environment, tmp_path, folder):
    """The model is random weights, and writes letters until it is stopped."""
    weights = tmp_path / "noise.gguf"
    subprocess.run([sys.executable, Path(__file__).parent.parent / "llm/noise_model.py", weights],
                   check=True)
    environment["TMPDIR"] = folder
    window = launch("--db", shop, "--provider", "local", "--model", weights)
    chat = Chat(window)

    def await_server():
        window.wait(lambda: any("processing task" in log.read_text()
                                for log in Path(folder).glob("*/llama.log")), "a reply to begin")
        server, = list_children(window.process.pid)
        return server

    chat.ask("Which customer spent the most?")
    os.kill(await_server(), signal.SIGKILL)
    window.find("Retry", "button")
    assert (any(window.search(containing="The local model stopped"))
            or any(window.search(containing="broke off")))
    window.wait(lambda: not os.listdir(folder), "its folder to go")
    window.click("Retry")
    second = await_server()

    window.close()
    assert not is_running(second) and not os.listdir(folder)
    assert list_saved(environment["HOME"]) == ["which customer spent the most?"]
