"""The model dialog, against servers of our own on loopback."""

import contextlib
import hashlib
import json
import subprocess
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from support.model_server import say

KEY = "sk-planted-key"
WEIGHTS = b"GGUF" + bytes(1_999_996)


class Handler(BaseHTTPRequestHandler):
    """Ollama's list, a hosted provider's list behind KEY, and the hub's one file."""

    def log_message(self, *arguments):
        pass

    def send(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def send_list(self, member, field):
        entries = [{field: name} for name in self.server.models]
        self.send(200, json.dumps({member: entries}).encode())

    def do_HEAD(self):
        self.send(302, X_Linked_Size=len(WEIGHTS), X_Linked_ETag=self.server.checksum)

    def do_GET(self):
        if self.path == "/api/tags":
            self.send_list("models", "name")
        elif self.path.endswith(".gguf"):
            with contextlib.suppress(ConnectionError):
                self.send_weights()
        elif self.headers["Authorization"] == "Bearer " + KEY:
            self.send_list("data", "id")
        else:
            self.send(401)

    def send_weights(self):
        start = int(self.headers.get("Range", "0").strip("bytes=-"))
        self.server.starts.append(start)
        self.send(206 if start else 200, WEIGHTS[start:len(WEIGHTS) // 2])
        self.server.second_half.wait(120)
        self.wfile.write(WEIGHTS[len(WEIGHTS) // 2:])


@pytest.fixture
def server(environment):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as started:
        started.url = environment["HF_ENDPOINT"] = f"http://127.0.0.1:{started.server_port}"
        started.models = ["first:8b", "<b>second</b>"]
        started.checksum = hashlib.sha256(WEIGHTS).hexdigest()
        started.starts = []
        started.second_half = threading.Event()
        threading.Thread(target=started.serve_forever, args=[0.05], daemon=True).start()
        yield started
        started.second_half.set()
        started.shutdown()


@pytest.fixture
def home(environment):
    return Path(environment["HOME"])


@pytest.fixture
def open_dialog(launch, shop, environment, closed_port):
    """Whatever is not on loopback meets a proxy that is down, so nothing leaves the machine."""
    environment["all_proxy"] = f"http://127.0.0.1:{closed_port}"

    def start(*arguments):
        window = launch(shop, *arguments)
        reopen(window)
        return window

    return start


def reopen(window):
    window.activate("win.choose-model")
    window.find("On This Computer")


def read_choice(home):
    path = home / ".config/dbagent/config.toml"
    saved = tomllib.loads(path.read_text()).get("llm", {}) if path.exists() else {}
    return saved.get("provider"), saved.get("model")


def assert_saved(window, home, provider, model):
    window.wait_gone("On This Computer")
    window.wait(lambda: read_choice(home) == (provider, model), "the choice to be saved")


def assert_key_in_no_file(folder):
    assert not [path for path in folder.rglob("*")
                if path.is_file() and KEY.encode() in path.read_bytes()]


def enter(window, text):
    """Into the field that has the focus."""
    window.key("ctrl+a")
    window.type(text)
    window.key("Return")


def find_download(window):
    """The button of the model that suits this machine, which comes first."""
    return window.find(role="button", containing="Download Qwen")


def test_finds_ollama_and_a_key(open_dialog, server, environment, home):
    environment.update(OLLAMA_BASE_URL=server.url, ANTHROPIC_API_KEY=KEY)
    window = open_dialog()
    window.find(containing="Key found in ANTHROPIC_API_KEY")
    window.find(containing="Needs an API key")
    window.find(containing="Running · first:8b")

    window.click("Set Up Ollama")
    window.click("Use <b>second</b>")
    assert_saved(window, home, "ollama", "<b>second</b>")

    reopen(window)
    window.find("In Use")
    window.click("Use Anthropic")
    window.find(containing="claude")
    window.wait_gone("On This Computer")
    assert_key_in_no_file(home)


def test_download_pauses_resumes_and_outlives_the_dialog(open_dialog, server, home):
    window = open_dialog()
    window.find(containing="Not running")
    name = find_download(window).name
    window.click(name)
    window.find(containing="of 2.0")
    models = home / ".local/share/dbagent/models"
    part = next(models.glob("*.part"))
    window.wait(lambda: part.stat().st_size == len(WEIGHTS) // 2)

    window.click("Pause Download")
    window.find(containing="Paused at 1.0")
    window.click(name)
    window.wait(lambda: server.starts == [0, len(WEIGHTS) // 2])
    window.key("Escape")
    window.wait_gone("On This Computer")
    server.second_half.set()
    window.find(containing="has been downloaded")
    assert_saved(window, home, "local", part.name.removesuffix(".gguf.part"))
    assert part.with_suffix("").read_bytes() == WEIGHTS

    reopen(window)
    window.click(name.replace("Download", "Delete"))
    window.click("Delete")
    window.find(name)
    assert not list(models.iterdir())
    window.wait(lambda: read_choice(home) == (None, None), "the choice to be forgotten")


def test_damaged_download_is_not_used(open_dialog, server, home):
    server.checksum = "0" * 64
    server.second_half.set()
    window = open_dialog()
    find_download(window).do("click")
    window.find(containing="does not match its checksum")
    assert not list(home.rglob("*.gguf*")) and not list(home.rglob("config.toml"))


def test_gateway_is_added_used_and_removed(open_dialog, model, home):
    model.script(say("Four orders."))
    window = open_dialog()
    window.click("Add Server…")
    window.find(containing="LM Studio")
    enter(window, "not an address")
    window.find(containing="must begin with http://")
    enter(window, model.url)
    window.click("Use scripted")
    name = f"127.0.0.1:{model.server_port}"
    assert_saved(window, home, name, "scripted")

    window.ask("How many orders?")
    window.find(containing="Four orders.")

    reopen(window)
    window.click(f"Set Up {name}")
    window.click("Remove Server")
    window.click("Remove")
    window.wait_gone(f"Set Up {name}")
    window.wait(lambda: read_choice(home) == (None, None), "the choice to be forgotten")


def test_key_without_a_keyring_stays_in_memory(open_dialog, server, home, tmp_path):
    server.models = [f"gpt-{number}" for number in range(500)]
    window = open_dialog("--provider", "openai", "--base-url", server.url)
    window.click("Set Up OpenAI")
    window.find(containing="Enter a key")
    enter(window, "sk-wrong")
    window.find(containing="did not accept the API key")
    enter(window, f" {KEY} ")
    window.find(containing="the key is kept only until you quit")

    window.find("Search Models").set_text("GPT-499")
    window.click("Use gpt-499")
    assert_saved(window, home, "openai", "gpt-499")
    assert_key_in_no_file(tmp_path)


def test_key_lasts_in_the_keyring_until_forgotten(open_dialog, server, keyring, tmp_path):
    flags = "--provider", "openai", "--base-url", server.url
    window = open_dialog(*flags)
    window.click("Set Up OpenAI")
    window.find(containing="Enter a key")
    enter(window, KEY)
    window.find(containing="saved in your keyring")
    window.close()
    assert_key_in_no_file(tmp_path)

    window = open_dialog(*flags)
    window.click("Set Up OpenAI")
    window.find("Use first:8b")
    window.click("Forget Key")
    window.find(containing="Enter a key")


def test_own_file_is_checked_and_used(open_dialog, home, tmp_path):
    def is_choosing():
        with contextlib.suppress(subprocess.CalledProcessError):
            title = window.desktop.run("xdotool", "getactivewindow", "getwindowname")
            return title == "Choose a Model File"

    def choose(name, content):
        (tmp_path / name).write_bytes(content)
        window.click("Choose File…")
        window.wait(is_choosing, "the file chooser")
        window.key("ctrl+l")
        window.type_path(tmp_path / name)
        window.click("Open")
        window.wait(lambda: is_choosing() is False, "the file chooser to close")

    window = open_dialog()
    choose("page.gguf", b"<html>")
    window.find(containing="not a model in the GGUF format")
    choose("a & b.gguf", WEIGHTS)
    assert_saved(window, home, "local", str(tmp_path / "a & b.gguf"))

    reopen(window)
    window.find("a & b.gguf", "label")
    window.find("In Use")
    window.click("Set Up Ollama")
    window.find(containing="Check that it is running")
