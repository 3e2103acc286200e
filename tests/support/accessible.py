"""A small AT-SPI client. It asks the application every time, so nothing it says is stale."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gi.repository import Gio, GLib

STATES = {"checked": 4, "editable": 7, "expanded": 10, "focusable": 11, "focused": 12,
          "pressed": 20, "selected": 23, "sensitive": 24}
WINDOW_COORDINATES = 1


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
        return str(self.get("Accessible", "Name"))

    @property
    def description(self) -> str:
        return str(self.get("Accessible", "Description"))

    @property
    def role(self) -> str:
        """GTK's word for it: "button", "label", "text box", "list item" and so on."""
        return str(self.call("Accessible.GetRoleName"))

    @property
    def text(self) -> str:
        """What a label, entry or text view holds; empty for other widgets."""
        if not self.implements("Text"):
            return ""
        return str(self.call("Text.GetText", "ii", 0, self.get("Text", "CharacterCount")))

    @property
    def extents(self) -> tuple[int, int, int, int]:
        """Its x, y, width and height within its window."""
        x, y, width, height = self.call("Component.GetExtents", "u", WINDOW_COORDINATES)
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
