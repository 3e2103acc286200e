"""Connections, through the real window against a real server and keyring."""

import os
import socket
import sys
from pathlib import Path

import pytest

from support.servers import PASSWORD

DRAG_SOURCE = Path(__file__).parent.parent / "support/drag_source.py"


@pytest.fixture
def url():
    if "DBA_TEST_POSTGRES" not in os.environ:
        pytest.skip("no PostgreSQL server; see tests/support/with-servers")
    return os.environ["DBA_TEST_POSTGRES"]


def without_password(url):
    return url.replace(f":{PASSWORD}@", "@")


def in_dialog(window, name=None, role=None, containing=""):
    """Looks only there, because the main window has many more widgets to go through."""
    def search():
        return next((node for dialog in window.root.children[1:]
                     for node in window.search(name, role, containing, dialog)), None)

    return window.wait(search, f"{name or containing!r} in a dialog")


def field(window, name):
    return in_dialog(window, name, "text box")


def press(window, name):
    window.click(name, within=in_dialog(window, name).parent)


def wait_showing(window, name):
    window.wait(lambda: window.frame.name == f"{name} – DB Agent", f"{name} to show")


def open_dialog(window):
    window.activate("win.connect")
    return field(window, "Paste a URL")


def choose(window, name, item):
    window.point(window.find("Switch Database"))
    window.click(f"Actions for {name}")
    window.click(item)


def test_a_pasted_url_is_tested_saved_and_opened_again(launch, keyring, tmp_path, url):
    window = launch()
    pasted = open_dialog(window)
    pasted.set_text(f'DATABASE_URL="{url}"')
    window.wait(lambda: pasted.text == without_password(url), "the password to leave the URL")
    assert field(window, "Host or Socket").text == "127.0.0.1"

    press(window, "Test")
    in_dialog(window, containing="Connected to PostgreSQL")
    in_dialog(window, "The connection is encrypted.")
    assert not any(window.search("Stop", "button", within=window.root.children[1]))

    field(window, "Name").set_text("Shop")
    no_colour = in_dialog(window, "No Colour")
    window.point(field(window, "Password"))
    window.wait(lambda: window.key("Tab") or no_colour.has("focused"), "the colours")
    window.key("Right", "space")
    window.click("Production", within=window.root.children[1])
    press(window, "Connect")
    wait_showing(window, "Shop")
    window.find("Production Database")
    window.close()

    assert keyring.lookup("database/Shop") == PASSWORD
    for path in (tmp_path / "home").rglob("*"):
        assert not path.is_file() or PASSWORD.encode() not in path.read_bytes(), path

    window = launch("--db", "Shop")
    wait_showing(window, "Shop")
    choose(window, "Shop", "Edit…")
    assert in_dialog(window, "Red").has("checked")


def test_failures_name_their_cause_and_lose_nothing(launch, dbagent, url):
    window = launch()
    pasted = open_dialog(window)
    pasted.set_text("redis://cache")
    press(window, "Connect")
    in_dialog(window, containing="“redis” databases are not supported")

    with socket.create_server(("127.0.0.1", 0)) as silent:
        pasted.set_text(f"mysql://127.0.0.1:{silent.getsockname()[1]}?connect_timeout=600")
        press(window, "Test")
        press(window, "Stop")
        test = in_dialog(window, "Test", "button")
        window.wait(lambda: test.has("sensitive"), "the test to stop")

    pasted.set_text(url.replace(PASSWORD, "wrong"))
    window.point(field(window, "Password"))
    window.key("Return")
    in_dialog(window, containing="password authentication failed")
    assert pasted.text == without_password(url)

    press(window, "Save Anyway")
    window.find_toast("No keyring is available")
    assert without_password(url) in dbagent("db", "list").stdout


def test_a_missing_password_is_asked_for_until_it_is_right(launch, keyring, url):
    window = launch("--db", without_password(url))
    for cause, typed in ("asks for a password", "wrong"), ("authentication failed", PASSWORD):
        in_dialog(window, containing=cause)
        field(window, "Password").set_text(typed)
        press(window, "Connect")

    wait_showing(window, "postgres")
    window.wait(lambda: keyring.lookup(f"database/{without_password(url)}") == PASSWORD)


def test_edit_and_duplicate_keep_the_password(launch, dbagent, keyring, url):
    dbagent("db", "add", "Shop", without_password(url))
    keyring.store("database/Shop", PASSWORD)
    window = launch("--db", "Shop")
    wait_showing(window, "Shop")

    choose(window, "Shop", "Duplicate…")
    assert field(window, "Name").text == "Shop (Copy)"
    press(window, "Connect")
    wait_showing(window, "Shop (Copy)")

    choose(window, "Shop", "Edit…")
    field(window, "Name").set_text("Shop (Copy)")
    press(window, "Connect")
    in_dialog(window, containing="already")
    field(window, "Name").set_text("Live")
    press(window, "Connect")
    wait_showing(window, "Live")

    names = ["Shop", "Shop (Copy)", "Live"]
    assert [keyring.lookup(f"database/{name}") for name in names] == [None, PASSWORD, PASSWORD]
    window.point(window.find("Switch Database"))
    window.find("Actions for Shop (Copy)")
    assert not any(window.search("Actions for Shop"))


def test_a_dropped_file_opens(launch, desktop, environment, shop):
    window = launch()
    window.resize(1000, 700)
    source = desktop.start([sys.executable, DRAG_SOURCE, shop], {"HOME": environment["HOME"]})
    found = desktop.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "Drag source")
    desktop.run("xdotool", "windowmove", "--sync", found, 1100, 200)

    def drag():
        desktop.run("xdotool", "mousemove", "--window", found, 75, 100, "mousedown", 1)
        for x in range(1100, 500, -60):
            desktop.run("xdotool", "mousemove", x, 300, "sleep", 0.1)
        desktop.run("xdotool", "mouseup", 1, "sleep", 1)
        return window.frame.name == "shop – DB Agent"

    try:
        window.wait(drag, "the file to open")
    finally:
        source.terminate()
