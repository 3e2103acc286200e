"""Tab and Shift+Tab each go all the way round, and pass every control."""

import contextlib

import pytest

from support.accessible import FocusLog
from support.model_server import call, say

# The window's own button has Ctrl+Q, and a tab's has Ctrl+W.
UNFOCUSED = {"Close", "Close Tab"}


@pytest.fixture
def focus(desktop):
    with contextlib.closing(FocusLog(desktop.accessibility_bus)) as log:
        yield log


def go_round(window, focus, key):
    """Returns the widgets on the way. Where the focus is stuck, it comes to none of them twice."""
    def has_come_round():
        window.key(*[key] * 10)
        nodes = focus.read()
        steps = list(zip(nodes, nodes[1:]))
        return len(set(steps)) + 5 < len(steps)

    focus.read().clear()
    window.wait(has_come_round, f"{key} to come round")
    return set(focus.read())


def list_missed(top, reached):
    return [node.name for _, node in top.walk()
            if node.role in ("button", "search box", "switch") and node.has("sensitive")
            and node.extents[2] > 0 and node.name not in UNFOCUSED
            and reached.isdisjoint(part for _, part in node.walk())]


@pytest.mark.parametrize("key", ["Tab", "shift+Tab"])
def test_an_answer_and_a_table(focus, launch, shop, model, key):
    window = launch("--db", shop, *model.flags)
    model.script(call("query", sql="SELECT name FROM customers"),
                 say("Three, or try this.\n```sql\nSELECT 1\n```"))
    window.ask("Who are our customers?")
    window.find("Copy Answer")
    window.activate("browse-table", "('main', 'orders')")
    window.find("Reload Rows")
    window.point(window.find("Question"))

    reached = go_round(window, focus, key)
    assert window.find("Copy Answer") in reached and window.find("Results") in reached
    assert list_missed(window.frame, reached) == []


def test_a_write_is_approved_without_a_pointer(focus, launch, dbagent, shop, model):
    window = launch("--db", shop, "--allow-writes", *model.flags)
    model.script(call("execute", sql="DELETE FROM orders WHERE id = 4"), say("It is gone."))
    window.ask("Delete order 4")
    approve = window.find("Approve", "button")
    window.wait(lambda: approve.has("sensitive"), "the button to be armed")
    window.key("ctrl+l")
    window.wait(lambda: window.find("Question").has("focused"), "the composer to take the focus")

    for _ in range(10):
        before = len(focus.read())
        window.key("shift+Tab")
        if window.wait(lambda: focus.read()[before:], "the focus to move")[-1] == approve:
            break
    window.key("space")
    window.find(containing="It is gone.")
    assert dbagent("query", "--db", shop, "--output", "csv",
                   "SELECT count(*) FROM orders").stdout.split()[-1] == "3"


def test_f6_leaves_the_editor_which_keeps_tab_for_itself(launch, shop):
    window = launch("--db", shop)
    window.activate("browse-table", "('main', 'orders')")
    window.activate("run-sql", "'SELECT 1'")
    editor = window.find("SQL Editor")
    window.find(containing="1 row")
    window.point(editor)
    window.wait(lambda: editor.has("focused"), "the editor to take the focus")

    window.key("F6")
    window.wait(lambda: not editor.has("focused"), "the focus to leave")
    assert editor.text == "SELECT 1"
