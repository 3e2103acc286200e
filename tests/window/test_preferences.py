"""Preferences and folder trust, through the real window."""

import contextlib
import tomllib
from pathlib import Path

import pytest

from support.embedder import Embedder
from support.model_server import call, say


@pytest.fixture
def user_file(environment):
    path = Path(environment["HOME"]) / ".config/dbagent/config.toml"
    path.parent.mkdir(parents=True)
    path.write_text("# mine\n")
    return path


def find_dialog(window, name):
    return window.wait(lambda: next((node for node in window.root.children if node.name == name),
                                    None), name)


def open_page(window, page):
    if len(window.root.children) == 1:
        window.activate("win.show-preferences")
    preferences = find_dialog(window, "Preferences")
    window.click(page, within=preferences)
    return preferences


def close_dialog(window):
    window.key("Escape")
    window.wait(lambda: len(window.root.children) == 1, "the dialog to close")


def wait_saved(window, path, expected):
    window.wait(lambda: tomllib.loads(path.read_text()) == expected, f"{expected} in {path}")


def enter(window, field, text):
    window.point(field)
    window.key("ctrl+a")
    window.type(text)


def test_repairs_and_the_cache(launch, user_file):
    window = launch()
    page = open_page(window, "Agent")
    enter(window, window.find("Repair Hints", "spin button", within=page), "5")
    window.key("Return")
    wait_saved(window, user_file, {"limits": {"max_repairs": 5}})

    window.point(window.find("Limits", within=page), button=5, clicks=25)
    window.point(window.find("Search Cache", "label", within=page))
    window.wait(lambda: window.find("Time in Redis", "spin button", within=page).extents[3] > 0)
    window.point(window.find("Search Cache", "label", within=page), button=5, clicks=25)
    enter(window, window.find("Time in Redis", "spin button", within=page), "60")
    window.key("Return")
    wait_saved(window, user_file, {"limits": {"max_repairs": 5}, "schema": {"redis_seconds": 60}})


def test_edits_reach_the_file_and_the_next_question(launch, shop, model, user_file):
    window = launch("--db", shop, *model.flags)
    page = open_page(window, "Appearance")
    window.click("Dark", within=page)
    window.click("Light", within=page)
    wait_saved(window, user_file, {"ui": {"theme": "light"}})

    open_page(window, "Agent")
    window.find(containing="scripted · OpenAI", within=page)
    enter(window, window.find("Rows the Model Reads", "spin button", within=page), "1\n")
    open_page(window, "Safety")
    enter(window, window.find("Also Mask", "text box", within=page), "customers.country")
    close_dialog(window)
    wait_saved(window, user_file, {"ui": {"theme": "light"}, "limits": {"max_rows": 1},
                                   "safety": {"mask": "customers.country"}})
    assert user_file.read_text().startswith("# mine\n")

    model.script(call("query", sql="SELECT name, country FROM customers"), say("One of three."))
    window.activate("win.ask", "'Where?'")
    window.wait(lambda: len(model.requests) == 2, "the second request")
    read = model.requests[1]["messages"][-1]["content"]
    assert "Alder" in read and "Birch" not in read and "DE" not in read


def test_it_shows_where_values_come_from(launch, environment, user_file):
    user_file.write_text("[safety]\nallow_writes = true\nallow_shell = true\n"
                         '[schema]\nredis_url = "${NO_SUCH}"\n')
    environment["DBAGENT_MAX_ROUNDS"] = "3"
    window = launch("--max-rows", 7)
    page = open_page(window, "Agent")
    window.find(containing="Set on the command line", within=page)
    window.find(containing="Set by DBAGENT_MAX_ROUNDS", within=page)

    open_page(window, "Files")
    window.find(containing="“schema.redis_url” is left out", within=page)

    open_page(window, "Safety")
    window.click("Reset “Allow Writes”", within=page)
    wait_saved(window, user_file, {"safety": {"allow_shell": True},
                                   "schema": {"redis_url": "${NO_SUCH}"}})


def test_editing_the_file_by_hand(launch, environment, user_file, tmp_path):
    applications = Path(environment["HOME"]) / ".local/share/applications"
    applications.mkdir(parents=True)
    (applications / "editor.desktop").write_text(
        f"[Desktop Entry]\nType=Application\nName=Editor\nExec=cp {tmp_path}/edited.toml %f\n")
    (applications / "mimeapps.list").write_text("[Default Applications]\ntext/plain=editor.desktop")
    (tmp_path / "edited.toml").write_text("ui.theme = 'light'\n")
    window = launch()
    window.point(window.find("Settings File", within=open_page(window, "Files")))
    wait_saved(window, user_file, {"ui": {"theme": "light"}})

    close_dialog(window)
    page = open_page(window, "Appearance")
    light = window.find("Light", "button", within=page)
    window.wait(lambda: light.has("pressed"), "the edit to be read")

    user_file.write_text("[half edited")
    window.click("Dark", within=page)
    window.find_toast("config.toml, line 1", page)
    window.wait(lambda: light.has("pressed"), "the click to be undone")
    assert user_file.read_text() == "[half edited"


def test_a_mistake_is_shown_to_one_who_has_no_terminal(launch, environment, user_file):
    user_file.write_text("[limits]\nmax_row = 5\n")
    environment["GIO_LAUNCHED_DESKTOP_FILE"] = "/usr/share/applications/org.dbagent.App.desktop"
    window = launch()
    window.find(containing="Did you mean “limits.max_rows”?")
    window.key("Escape")
    assert window.process.wait(60) == 2


def test_trust(launch, dbagent, shop, model, tmp_path):
    def is_trusted():
        return "safety.allow_writes,true" in dbagent("config", "-o", "csv").stdout

    (tmp_path / "dbagent.toml").write_text("[safety]\nallow_writes = true\n")
    window = launch("--db", shop, *model.flags)
    question = find_dialog(window, "Trust This Folder?")
    window.find(containing="safety.allow_writes = true", within=question)
    window.click("Ignore Them", within=question)
    window.wait(lambda: len(window.root.children) == 1, "the question to close")
    mode = window.find(role="label", containing="Read-only")
    assert not is_trusted()

    page = open_page(window, "Safety")
    window.click("Review…", within=page)
    window.click("Trust Folder", within=find_dialog(window, "Trust This Folder?"))
    window.wait(lambda: "Read-only" not in mode.name, "writes to be allowed")
    assert is_trusted()

    window.click("Stop Trusting", within=page)
    window.wait(lambda: "Read-only" in mode.name, "writes to be refused")
    assert not is_trusted()


def test_indexing_follows_the_search_settings(launch, shop, user_file):
    user_file.write_text("[schema]\nredis_url = 'redis://:hunter2@'\n")
    with contextlib.closing(Embedder()) as embedder:
        window = launch("--db", shop, "--provider", "compatible", "--base-url", embedder.url)
        page = open_page(window, "Agent")
        window.point(window.find("Limits", within=page), button=5, clicks=25)

        embedder.stalls_after = 1
        enter(window, window.find("Embedding Model", "text box", within=page), "synonyms")
        window.key("Return")
        window.find("Reset “Embedding Model”", within=page)
        window.click("Index Now", within=page)
        assert embedder.stalled.wait(60)
        window.click("Stop", within=page)
        window.find(containing="what was done is kept", within=page)

        embedder.stalls_after = 100
        window.click("Index Now", within=page)
        window.find(containing="Cannot use Redis", within=page)
        window.find(containing="redis://:…@", within=page)
        assert "hunter2" not in window.describe()

        window.click("Reset “Redis Server”", within=page)
        window.click("Index Now", within=page)
        window.find(containing="shop: 3 tables, by words and meaning", within=page)
        wait_saved(window, user_file, {"schema": {"embed_model": "synonyms"}})
