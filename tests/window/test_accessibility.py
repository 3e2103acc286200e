"""Every control of the main panes and dialogs has a name, and the keyboard can reach it."""

import contextlib
import re

from gi.repository import GLib

from support.model_server import call, say

CONTROLS = {"button", "checkbox", "combo box", "link", "menu item", "radio", "search box", "slider",
            "spin button", "switch", "tab", "text box"}
SPENDERS = ("SELECT c.name, sum(o.total) AS spent FROM customers c "
            "JOIN orders o ON o.customer_id = c.id GROUP BY c.id")

# libadwaita keeps these from the focus. Ctrl+W and the field's context menu do their work.
UNFOCUSED = {"Close Tab", "Show Text"}
# Parts of libadwaita 1.2 that get their names as they come into view, by name and description.
# The search box of a preferences window never does: ours turn it off.
NAMED_WHEN_SHOWN = {("GtkImage", "Close Tab"), ("GtkImage", "Show Text"), ("GtkSearchEntry", "")}


def list_controls(top):
    controls = []
    for _, node in top.walk():
        with contextlib.suppress(GLib.Error):
            if node.role in CONTROLS:
                controls.append(node)
    assert controls
    return controls


def list_faults(top):
    """GTK 4.8 calls a nameless widget by its class, or by that of its child."""
    faults = []
    for node in list_controls(top):
        with contextlib.suppress(GLib.Error):
            if (node.name, node.description) in NAMED_WHEN_SHOWN and node.extents[2] <= 0:
                continue
            if re.fullmatch(r"((Gtk|Adw|Dba)[A-Z]\w+)?", node.name.strip()):
                faults.append(f"{node.role} {node.description!r} has no name")
            elif node.name not in UNFOCUSED and not any(
                    part.has("focusable") for _, part in node.walk()):
                faults.append(f"{node.role} {node.name!r} takes no focus")
    return faults


def test_panes(launch, shop, model):
    window = launch("--db", shop, *model.flags)
    model.script(call("query", sql=SPENDERS), say("Alder leads."))
    window.ask("Who spends most?")
    window.find("Copy Answer")
    faults = list_faults(window.frame)

    workspace = window.find("Workspace", "group")
    window.point(window.find("SQL Editor"))
    window.key("F7")
    window.find("Plan Menu", within=workspace)
    faults += list_faults(workspace)

    for action, parameter, sign in [("show-structure", "('main', 'orders')", "Copy Definition"),
                                    ("show-diagram", "('', '')", "Zoom to Fit"),
                                    ("show-health", None, "Try the Index"),
                                    ("show-dictionary", None, "Search the Dictionary"),
                                    ("show-knowledge", None, "Add Term")]:
        window.activate(action, parameter)
        window.find(sign, within=workspace)
        faults += [f"{action}: {fault}" for fault in list_faults(workspace)]
    assert faults == []


def test_dialogs(launch, shop):
    window = launch("--db", shop)
    faults = []
    for action in ("show-safety", "show-preferences", "connect", "choose-model", "show-audit"):
        window.activate(action)
        dialog = window.wait(lambda: set(window.root.children) - {window.frame}, action).pop()
        faults += [f"{action}: {fault}" for fault in list_faults(dialog)]
        window.key("Escape")
        window.wait(lambda: window.root.children == [window.frame], "Escape to close it")
    assert faults == []


def test_the_toolkits_own_parts(launch, shop):
    window = launch("--db", shop)
    window.activate("browse-table", "('main', 'orders')")
    window.activate("browse-table", "('main', 'customers')")
    window.find("Close Tab", "button")

    window.activate("connect")
    window.wait(lambda: any(window.search("Show Text", "button"))
                or any(window.search("Show Password", "button")), "the password's button")


def test_a_screen_reader_may_ask_for_the_attributes_of_any_text(launch, shop, model):
    window = launch("--db", shop, *model.flags)
    model.script(call("query", sql=SPENDERS), say("**Alder** spent 150.5.\n```sql\nSELECT 1\n```"))
    window.ask("Who spends most?")
    window.find("Copy Answer")
    editor = window.find("SQL Editor")
    window.wait(lambda: editor.call("Text.GetAttributeRun", "ib", 0, False), "a keyword's style")

    texts = [node for _, node in window.frame.walk() if node.text]
    assert editor in texts
    for node in texts:
        for offset in range(0, len(node.text), 3):
            node.call("Text.GetAttributes", "i", offset)
            node.call("Text.GetAttributeRun", "ib", offset, True)
    assert editor.text.startswith("SELECT")
