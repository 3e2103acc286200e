"""libdbagent as it is installed: the two examples, and what it exports."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from support.model_server import call, say

SOURCE = Path(__file__).parent.parent.parent
BUILD = Path(os.environ.get("DBA_BUILD_DIR", SOURCE / "_build")).resolve()
EMAILS = "SELECT id, email FROM customers WHERE id > 1"

MISTAKES = """
import gi, json, sys
gi.require_version("DbAgent", "1")
from gi.repository import DbAgent, Gio, GLib

def fails(function, *arguments):
    try:
        function(*arguments)
    except GLib.Error as error:
        ours = error.domain == GLib.quark_to_string(DbAgent.error_quark())
        print(DbAgent.Error(error.code).value_name if ours else error.message)

session, stop = DbAgent.Session.new(), Gio.Cancellable()
fails(session.ask, "Who?")
fails(session.configure, "safety.scoop", "orders")
session.add_database(sys.argv[1])
session.configure("safety.scope", "orders")
print(json.loads(session.ask("Who buys?").to_json())["tool_calls"][0]["ok"])
print(session.ask("What is in it?").dup_value(0, 0))
fails(session.ask, "Who?")
stop.cancel()
fails(session.ask, "Who?", None, None, stop)
"""

HOST = """
import gi, os, signal, sys
gi.require_version("DbAgent", "1")
from gi.repository import DbAgent

signal.signal(signal.SIGPIPE, signal.SIG_DFL)
session = DbAgent.Session.new()
reader, writer = os.pipe()
os.close(reader)
try:
    os.write(writer, b"x")
except BrokenPipeError:
    print("survived")

session.configure("output.audit_file", "audit.jsonl")
os.mkdir("elsewhere")
os.chdir("elsewhere")
session.add_database(sys.argv[1])
session.ask("Who buys?")
"""


def run(*command, env=None):
    done = subprocess.run([*map(str, command)], env=env, capture_output=True, text=True,
                          cwd=env and env["HOME"], timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    root = tmp_path_factory.mktemp("installed")
    run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", root,
        "--tags", "runtime,devel,typelib")
    return next(root.rglob("libdbagent.so"))


@pytest.fixture
def environment(environment, installed, model):
    return {**environment, "LD_LIBRARY_PATH": str(installed.parent),
            "GI_TYPELIB_PATH": str(installed.parent / "girepository-1.0"),
            "DBAGENT_PROVIDER": "compatible", "DBAGENT_BASE_URL": model.url,
            "DBAGENT_MODEL": "scripted"}


@pytest.fixture
def asan(installed):
    """The sanitizer's library, if the build needs one; it has to be loaded first."""
    return re.findall(r"=> (\S+/libasan\S+)", run("ldd", installed))


@pytest.fixture
def python(environment, asan):
    preloaded = {"LD_PRELOAD": " ".join([*asan, "libstdc++.so.6"]),
                 "ASAN_OPTIONS": "detect_leaks=0"}
    return lambda *words: run("/usr/bin/python3", *words, env={**environment, **preloaded})


def test_the_c_example(installed, environment, asan, shop, model, tmp_path):
    prefix = next(folder for folder in installed.parents if (folder / "include").is_dir())
    flags = run("pkg-config", "--cflags", "--libs", installed.parent / "pkgconfig/dbagent-1.pc")
    run("cc", SOURCE / "examples/ask.c", "-o", tmp_path / "ask", "-Wall", "-Werror",
        *(["-fsanitize=address"] if asan else []),
        *shlex.split(flags.replace("/usr/local", str(prefix))))
    model.script(call("query", sql=EMAILS), say("Two of them, in all."))

    assert run(tmp_path / "ask", shop, "Who buys?", env=environment) == (
        f"Ran: {EMAILS}\nTwo of them, in all.\nid=2 email=birch@example.com\nid=3 email=NULL\n")


def test_the_python_example(python, shop, model):
    model.script(call("query", sql=EMAILS), say("Two of them, in all."))

    assert python(SOURCE / "examples/ask.py", shop, "Who buys?").splitlines() == [
        f"Ran: {EMAILS}", "Two of them, in all.", "{'id': '2', 'email': 'birch@example.com'}",
        "{'id': '3', 'email': None}"]


def test_settings_errors_and_cancelling(python, shop, model):
    model.script(call("query", sql=EMAILS), say("I may not."), call("query", sql="SELECT x'00ff'"),
                 say("Bytes."), say("No credit", status=402))

    assert python("-c", MISTAKES, shop).splitlines() == [
        "DB_AGENT_ERROR_USAGE", "DB_AGENT_ERROR_USAGE", "False", r"\x00ff", "DB_AGENT_ERROR_MODEL",
        "Operation was cancelled"]


def test_a_host_that_moves_and_minds_sigpipe(python, environment, shop, model):
    model.script(call("query", sql=EMAILS), say("Two."))

    assert python("-c", HOST, shop) == "survived\n"
    assert EMAILS in (Path(environment["HOME"]) / "audit.jsonl").read_text()


def test_only_the_header_is_exported(installed):
    header = (SOURCE / "src/library/dbagent.h").read_text()
    exported = set(run("nm", "-D", "--defined-only", "--just-symbols", installed).split())

    assert exported == set(re.findall(r"\b(db_agent_\w+) \(", header))
    assert "libgtk" not in run("ldd", installed)
