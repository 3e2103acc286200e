"""On a full disk the window says what it could not keep, spoils nothing, and carries on after."""

from support.chat import Chat, list_saved
from support.databases import run_sqlite
from support.file_dialog import save_as
from support.processes import full_disk

# The audit log fits in this, and the store does not.
ROOM = 4096
MANY = ("CREATE TABLE many AS WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n "
        "LIMIT 20000) SELECT i, hex(zeroblob(100)) AS padding FROM n")


def test_a_conversation_is_saved_once_there_is_room(launch, shop, model, environment):
    window = launch("--db", shop, *model.flags)
    chat = Chat(window)
    chat.run_query(model, "SELECT 1", "The first")

    for answer in "The second", "The fourth":
        with full_disk(window.process.pid, ROOM):
            chat.run_query(model, "SELECT 2", answer)
            window.find(containing="The answer is not saved", within=chat.pane)
        assert answer.lower() not in list_saved(environment["HOME"])
        if answer == "The second":
            chat.run_query(model, "SELECT 3", "The third")

    window.close()
    assert [text for text in list_saved(environment["HOME"]) if text.startswith("the ")] == [
        "the first", "the second", "the third", "the fourth"]


def test_rows_exports_and_backups(launch, shop, model, tmp_path):
    run_sqlite(shop, MANY)
    out = tmp_path / "out"
    out.mkdir()
    audit = tmp_path / "home/.local/state/dbagent/audit.jsonl"
    window = launch("--db", shop, "--data-limit", 50000, *model.flags)
    window.find("many")

    with full_disk(window.process.pid, 1_000_000):
        window.activate("win.browse-table", "('main', 'many')")
        window.find(containing="Cannot keep more rows")

        window.activate("win.export-table", "('main', 'many')")
        save_as(window, out / "many.csv")
        window.wait(lambda: "File too large" in audit.read_text(), "the export to fail")
        assert f"Cannot write “{out}/many.csv”" in audit.read_text()
        window.activate("win.back-up")
        save_as(window, out / "copy.db")
        window.wait(lambda: "Cannot write the backup" in audit.read_text(), "the backup to fail")
        assert list(out.iterdir()) == []

    window.click("Try Again")
    window.find(containing="20000 rows")
