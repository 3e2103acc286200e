"""A small AT-SPI client. It asks the application every time, so nothing it says is stale."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gi.repository import Gio, GLib

STATES = {"checked": 4, "editable": 7, "expanded": 10, "focusable": 11, "focused": 12,
          "pressed": 20, "selected": 23, "sensitive": 24}
LABELLED_BY = 2
WINDOW_COORDINATES, PARENT_COORDINATES = 1, 2

# Where a current GTK has another word than 4.8.
OLD_ROLES = {"toggle button": "button"}
# The built tests/ui/old-extents.c, which says what it is for.
EXTENTS_MODULE = os.environ.get("DBA_EXTENTS_MODULE")


def connect(address: str) -> Gio.DBusConnection:
    flags = Gio.DBusConnectionFlags
    return Gio.DBusConnection.new_for_address_sync(
        address, flags.AUTHENTICATION_CLIENT | flags.MESSAGE_BUS_CONNECTION, None, None)


def call(bus: Gio.DBusConnection, owner: str, path: str, method: str, signature: str = "",
         *arguments: Any) -> Any:
    """Calls INTERFACE.METHOD, and returns its first result."""
    interface, _, member = method.rpartition(".")
    reply = bus.call_sync(owner, path, interface, member,
                          GLib.Variant(f"({signature})", arguments), None,
                          Gio.DBusCallFlags.NONE, 60_000, None).unpack()
    return reply[0] if reply else None


def find_owner(bus: Gio.DBusConnection, pid: int) -> str | None:
    """The name under which a process is on the bus."""
    daemon = (bus, "org.freedesktop.DBus", "/org/freedesktop/DBus")
    for name in call(*daemon, "org.freedesktop.DBus.ListNames"):
        try:
            if call(*daemon, "org.freedesktop.DBus.GetConnectionUnixProcessID", "s", name) == pid:
                return str(name)
        except GLib.Error:
            continue  # it has just left
    return None


@dataclass(frozen=True)
class Node:
    """A widget as a screen reader meets it. Once it is gone, its methods raise GLib.Error."""

    bus: Gio.DBusConnection
    owner: str
    path: str = "/org/a11y/atspi/accessible/root"

    def call(self, method: str, signature: str = "", *arguments: Any) -> Any:
        return call(self.bus, self.owner, self.path, "org.a11y.atspi." + method, signature,
                    *arguments)

    def get(self, interface: str, name: str) -> Any:
        return call(self.bus, self.owner, self.path, "org.freedesktop.DBus.Properties.Get", "ss",
                    "org.a11y.atspi." + interface, name)

    def implements(self, interface: str) -> bool:
        return "org.a11y.atspi." + interface in self.call("Accessible.GetInterfaces")

    @property
    def name(self) -> str:
        """A current GTK leaves it to the screen reader to fetch a menu item's from its label."""
        name = str(self.get("Accessible", "Name"))
        if not name and is_menu_item(self):
            labels = dict(self.call("Accessible.GetRelationSet")).get(LABELLED_BY, [])
            return " ".join(Node(self.bus, *label).text for label in labels)
        return name

    @property
    def description(self) -> str:
        return str(self.get("Accessible", "Description"))

    @property
    def role(self) -> str:
        """GTK's word for it: "button", "label", "text box", "list item" and so on."""
        role = str(self.call("Accessible.GetRoleName"))
        return OLD_ROLES.get(role, role)

    @property
    def text(self) -> str:
        """What a label, entry or text view holds; empty for other widgets."""
        if not self.implements("Text"):
            return ""
        return str(self.call("Text.GetText", "ii", 0, self.get("Text", "CharacterCount")))

    @property
    def extents(self) -> tuple[int, int, int, int]:
        """Its x, y, width and height within its window."""
        origin = PARENT_COORDINATES if EXTENTS_MODULE else WINDOW_COORDINATES
        x, y, width, height = self.call("Component.GetExtents", "u", origin)
        return x, y, width, height

    @property
    def parent(self) -> Node:
        return Node(self.bus, *self.get("Accessible", "Parent"))

    @property
    def children(self) -> list[Node]:
        return [Node(self.bus, *child) for child in self.call("Accessible.GetChildren")]

    @property
    def actions(self) -> list[str]:
        if not self.implements("Action"):
            return []
        return [self.call("Action.GetName", "i", i) for i in range(self.get("Action", "NActions"))]

    def has(self, state: str) -> bool:
        return bool(self.call("Accessible.GetState")[0] >> STATES[state] & 1)

    def do(self, action: str) -> None:
        assert self.call("Action.DoAction", "i", self.actions.index(action)), f"{action} is off"

    def set_text(self, text: str) -> None:
        assert self.call("EditableText.SetTextContents", "s", text)

    def walk(self) -> Iterator[tuple[int, Node]]:
        """Itself and everything below it, in reading order, each with its depth."""
        pending = [(0, self)]
        while pending:
            depth, node = pending.pop()
            try:
                pending.extend((depth + 1, child) for child in reversed(node.children))
            except GLib.Error:
                continue
            yield depth, node


@functools.cache
def is_menu_item(node: Node) -> bool:
    return "menu item" in node.role


class FocusLog:
    """Every widget that takes the focus, in order. Make it before the program starts."""

    def __init__(self, bus: Gio.DBusConnection) -> None:
        self.bus = bus
        self.nodes: list[Node] = []
        self.subscription = bus.signal_subscribe(
            None, "org.a11y.atspi.Event.Object", "StateChanged", None, "focused",
            Gio.DBusSignalFlags.NONE, self.hear)
        # A current GTK says nothing unless someone is known to listen.
        call(bus, "org.a11y.atspi.Registry", "/org/a11y/atspi/registry",
             "org.a11y.atspi.Registry.RegisterEvent", "sass", "object:state-changed", [], "")

    def hear(self, bus: Gio.DBusConnection, owner: str, path: str, interface: str, signal: str,
             parameters: GLib.Variant) -> None:
        if parameters.unpack()[1]:
            self.nodes.append(Node(self.bus, owner, path))

    def read(self) -> list[Node]:
        while GLib.MainContext.default().iteration(False):
            pass
        return self.nodes

    def close(self) -> None:
        self.bus.signal_unsubscribe(self.subscription)
