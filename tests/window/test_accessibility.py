"""Every control of the main panes and dialogs has a name, and the keyboard can reach it."""

import contextlib
import re

from gi.repository import GLib

from support.model_server import call, say

CONTROLS = {"button", "checkbox", "combo box", "link", "menu item", "radio", "search box", "slider",
            "spin button", "switch", "tab", "text box"}
SPENDERS = ("SELECT c.name, sum(o.total) AS spent FROM customers c "
            "JOIN orders o ON o.customer_id = c.id GROUP BY c.id")

# Parts of libadwaita 1.2 that an application cannot name or focus, by their name and description.
TOOLKITS_OWN = {("GtkImage", "Close Tab"), ("GtkImage", "Show Text"), ("GtkSearchEntry", "")}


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
            if (node.name, node.description) in TOOLKITS_OWN:
                continue
            if re.fullmatch(r"((Gtk|Adw|Dba)[A-Z]\w+)?", node.name.strip()):
                faults.append(f"{node.role} {node.description!r} has no name")
            elif not any(part.has("focusable") for _, part in node.walk()):
                faults.append(f"{node.role} {node.name!r} takes no focus")
    return faults


def test_panes(launch, shop, model):
    window = launch("--db", shop, *model.flags)
    model.script(call("query", sql=SPENDERS), say("Alder leads."))
    window.ask("Who spends most?")
    window.find("Copy Answer")
    faults = list_faults(window.frame)

    workspace = window.find("DbaWorkspace")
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
