"""Closing a tab, a dialog, a database or the window stops its work, on the server too.

The work waits for a lock that the test holds, so it cannot end by itself."""

import contextlib
import json
import subprocess

import pytest
from gi.repository import GLib

from support.chat import Chat, list_saved
from support.desktop import PATIENCE, wait_for
from support.file_dialog import save_as
from support.model_server import call
from support.postgres import psql, scratch_database
from support.processes import is_running, list_children
from support.servers import PASSWORD

TABLE = "CREATE TABLE visits AS SELECT n AS id, n % 9 AS page FROM generate_series(1, 99) AS n"
QUERY = "SELECT * FROM visits WHERE page = 7"
OURS = "FROM pg_stat_activity WHERE datname = current_database() AND application_name <> 'psql' " \
       "AND backend_type = 'client backend'"


class Scene:
    def __init__(self, launch, url, model, folder):
        self.url, self.model, self.folder = url, model, folder
        self.window = launch("--db", url, "--allow-writes", "--timeout-ms", 600000, *model.flags)
        self.window.find("visits")
        self.chat = Chat(self.window)
        self.workspace = None
        self.id = url.replace(f":{PASSWORD}", "")

    @contextlib.contextmanager
    def locked(self, mode=""):
        with subprocess.Popen(["psql", "-XAtq", self.url], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, text=True) as holder:
            print(f"BEGIN; LOCK visits {mode}; SELECT 1;", file=holder.stdin, flush=True)
            holder.stdout.readline()
            yield

    def count_waiting(self):
        return int(psql(self.url, f"SELECT count(*) {OURS} AND wait_event_type = 'Lock'"))

    def begin(self, work):
        before = self.count_waiting()
        work(self)
        self.window.wait(lambda: self.count_waiting() > before, f"the {work.__name__} to wait")

    def expect_stopped(self, what):
        wait_for(lambda: self.count_waiting() == 0, f"{what} to stop on the server", 20)

    def open_tab(self, **state):
        self.window.activate("win.open-tab", GLib.Variant("s", json.dumps(state)).print_(False))

    def close_tab(self):
        self.workspace = self.workspace or self.window.find("Workspace", "group")
        self.window.wait(lambda: "workspace.close-tab" in self.workspace.actions, "a tab")
        self.workspace.do("workspace.close-tab")

    def find_dialog(self):
        return self.window.wait(lambda: self.window.root.children[1:], "a dialog")[-1]


def turn(scene):
    scene.model.script(call("query", sql=QUERY))
    scene.chat.ask("Which visits went to page 7?")


def query(scene):
    scene.window.activate("win.run-sql", repr(QUERY))


def table(scene):
    scene.window.activate("win.browse-table", "('public', 'visits')")


def plan(scene):
    scene.open_tab(kind="plan", sql=QUERY)


def index_trial(scene):
    scene.open_tab(kind="index", sql=QUERY, index="CREATE INDEX ON visits (page)")


def dictionary(scene):
    scene.window.activate("win.show-dictionary")


def health(scene):
    scene.window.activate("win.show-health")


def diagram(scene):
    scene.window.activate("win.show-diagram", "('', '')")


def export(scene):
    scene.window.activate("win.export-table", "('public', 'visits')")
    save_as(scene.window, scene.folder / "out/visits.csv")


def backup(scene):
    scene.window.activate("win.back-up")
    save_as(scene.window, scene.folder / "out/visits.dump")


def importing(scene):
    (scene.folder / "visits.csv").write_text("id,page\n100,1\n")
    scene.window.activate("win.import-file", f"('{scene.id}', b'{scene.folder}/visits.csv')")
    scene.window.click("Import", within=scene.find_dialog())


@pytest.fixture
def scene(launch, model, tmp_path):
    (tmp_path / "out").mkdir()
    with scratch_database(TABLE) as url:
        made = Scene(launch, url, model, tmp_path)
        yield made
        if made.window.process.returncode is None:
            made.window.close()


def test_a_tab_or_a_dialog(scene):
    with scene.locked():
        for work in query, table, plan, index_trial:
            scene.begin(work)
            scene.close_tab()
            scene.expect_stopped(work.__name__)

        # These wait for no lock, and are closed as soon as they can be.
        for work in diagram, dictionary, health:
            work(scene)
            scene.close_tab()

        scene.begin(importing)
        scene.window.key("Escape")
        scene.expect_stopped("the import")

    assert "99" in scene.chat.run_query(scene.model, "SELECT count(*) FROM visits", "All there")


def test_the_database(scene):
    with scene.locked():
        for work in turn, query, plan, index_trial, export:
            scene.begin(work)
        diagram(scene)
        dictionary(scene)
        health(scene)
        scene.window.activate("win.close-database", repr(scene.id))
        scene.window.wait(lambda: psql(scene.url, f"SELECT count(*) {OURS}") == "0",
                          "the sessions to end", 20)
    assert list((scene.folder / "out").iterdir()) == []


def test_the_window(scene):
    with scene.locked():
        for work in turn, query, plan, index_trial, backup, importing:
            scene.begin(work)
        pg_dump, = list_children(scene.window.process.pid)
        scene.window.close()
        assert not is_running(pg_dump)
        scene.expect_stopped("everything")
    assert list((scene.folder / "out").iterdir()) == []
    assert psql(scene.url, "SELECT count(*) FROM visits") == "99"
    assert list_saved(scene.folder / "home")[0] == "which visits went to page 7?"


def test_the_window_while_an_index_is_built(scene):
    """A concurrent build that is merely abandoned leaves an invalid index."""
    scene.open_tab(kind="index", index="CREATE INDEX by_page ON visits (page)")
    scene.window.find("It can be built")
    with scene.locked("IN ROW EXCLUSIVE MODE"):
        scene.window.click("Create Index…")
        scene.window.click("Create")
        scene.window.find(containing="waiting for writers")
        scene.window.desktop.run("xdotool", "windowactivate", "--sync", scene.window.id)
        scene.window.key("ctrl+q")
        wait_for(lambda: psql(scene.url, f"SELECT 1 {OURS} AND query LIKE 'DROP INDEX%'"),
                 "the index to be dropped", 20)
    scene.window.process.wait(PATIENCE)
    scene.window.close()
    assert psql(scene.url, "SELECT count(*) FROM pg_class WHERE relname = 'by_page'") == "0"


def test_a_conversation_that_is_deleted_in_mid_turn_stays_deleted(scene):
    with scene.locked():
        scene.begin(turn)
        scene.window.click("Chats")
        scene.window.click("Conversation Menu")
        scene.window.click("Delete…")
        scene.window.click("Delete")
        scene.expect_stopped("the turn")
    scene.window.close()
    assert list_saved(scene.folder / "home") == []
