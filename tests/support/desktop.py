"""A private X display with a window manager and buses, and the application's window on it."""

from __future__ import annotations

import contextlib
import os
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from gi.repository import GLib

from support.accessible import EXTENTS_MODULE, Node, call, connect, find_owner

T = TypeVar("T")
PATIENCE = 60.0
TOAST_DEPTH = 8

# No service folder: nothing, such as a keyring or a portal, starts unless a test starts it.
BUS_CONFIG = """<busconfig><type>session</type><listen>unix:tmpdir={folder}</listen>
<policy context="default"><allow send_destination="*" eavesdrop="true"/>
<allow eavesdrop="true"/><allow own="*"/></policy></busconfig>"""

# GNOME's font and buttons, so that pictures show what people see.
GTK_SETTINGS = """[Settings]
gtk-font-name=Cantarell 11
gtk-decoration-layout=:close
gtk-enable-animations=false
gtk-cursor-blink=false
"""


def wait_for(probe: Callable[[], T | None], what: str = "", timeout: float = PATIENCE) -> T:
    """Polls until the probe gives something true. A widget that went away counts as not yet."""
    deadline = time.monotonic() + timeout
    while True:
        with contextlib.suppress(GLib.Error):
            if found := probe():
                return found
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what or probe}")
        time.sleep(0.1)


def is_named(node: Node, name: str) -> bool:
    """GTK 4.8 names a button that has a mnemonic twice over, as "C_onnect Connect"."""
    name = name.replace("_", "")
    return node.name.replace("_", "") in (name, f"{name} {name}")


class Desktop:
    """Its `environment` puts a program on this desktop."""

    def __init__(self, folder: Path, size: str = "1600x1000") -> None:
        self.processes: list[subprocess.Popen[str]] = []
        self.environment = {"GSK_RENDERER": "cairo", "GDK_BACKEND": "x11", "GIO_USE_VFS": "local",
                            "GSETTINGS_BACKEND": "keyfile", "GTK_A11Y": "atspi",
                            "XDG_CONFIG_DIRS": str(folder)}
        (folder / "gtk-4.0").mkdir()
        (folder / "gtk-4.0/settings.ini").write_text(GTK_SETTINGS)

        config = folder / "bus.conf"
        config.write_text(BUS_CONFIG.format(folder=folder))
        bus = ["dbus-daemon", f"--config-file={config}", "--nofork", "--print-address"]
        xvfb = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0"]
        self.environment["DISPLAY"] = ":" + self.read_first_line([*xvfb, size + "x24"])
        self.environment["DBUS_SESSION_BUS_ADDRESS"] = self.read_first_line(bus)
        self.environment["AT_SPI_BUS_ADDRESS"] = self.read_first_line(bus)
        self.session_bus = connect(self.environment["DBUS_SESSION_BUS_ADDRESS"])
        self.accessibility_bus = connect(self.environment["AT_SPI_BUS_ADDRESS"])

        self.start(["openbox"], {"HOME": str(folder)})
        registry = self.start(["/usr/libexec/at-spi2-registryd"])
        wait_for(lambda: find_owner(self.accessibility_bus, registry.pid), "the AT-SPI registry")

    def start(self, command: Sequence[str],
              environment: Mapping[str, str] | None = None) -> subprocess.Popen[str]:
        """Starts a helper, which lasts as long as the desktop."""
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
            text=True, env={**os.environ, **self.environment, **(environment or {})})
        self.processes.append(process)
        return process

    def read_first_line(self, command: Sequence[str]) -> str:
        output = self.start(command).stdout
        assert output is not None
        return output.readline().strip()

    def run(self, *command: object) -> str:
        return subprocess.run([str(word) for word in command], check=True, text=True,
                              stdout=subprocess.PIPE, timeout=PATIENCE,
                              env={**os.environ, **self.environment}).stdout.strip()

    def close(self) -> None:
        for process in reversed(self.processes):
            process.terminate()
            process.communicate()


class Window:
    """A running application, with all its windows and dialogs. What finds a widget waits for it."""

    def __init__(self, desktop: Desktop, command: Sequence[str], environment: Mapping[str, str],
                 folder: Path) -> None:
        self.desktop = desktop
        self.log = folder / f"window-{time.monotonic_ns()}.log"
        # Under build-aux/test-current-gtk.
        if EXTENTS_MODULE:
            environment = {"LD_PRELOAD": EXTENTS_MODULE,
                           "XDG_DATA_DIRS": os.environ["DBA_DATA_DIRS"], **environment}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log,
                                            env={**environment, **desktop.environment})
        bus = desktop.accessibility_bus
        self.root = Node(bus, self.wait(lambda: find_owner(bus, self.process.pid), "the program"))
        # GTK 4.8 has no list of windows to answer from until the registry has accepted it.
        self.wait(lambda: self.root in Node(bus, "org.a11y.atspi.Registry").children, "its entry")
        self.frame = self.wait(lambda: self.root.children, "its window")[0]
        self.id = self.wait(self.list_x_windows, "its window on the screen")[0]

    def list_x_windows(self) -> list[str]:
        with contextlib.suppress(subprocess.CalledProcessError):
            return self.desktop.run("xdotool", "search", "--onlyvisible", "--pid",
                                    self.process.pid).split()
        return []

    def wait(self, probe: Callable[[], T | None], what: str = "", timeout: float = PATIENCE) -> T:
        """As wait_for(), but it gives up at once if the program dies."""
        def checked() -> T | None:
            assert self.process.poll() is None, "the program ended:\n" + self.log.read_text()
            return probe()

        return wait_for(checked, what, timeout)

    def search(self, name: str | None = None, role: str | None = None, containing: str = "",
               within: Node | None = None) -> Iterator[Node]:
        """The widgets there now with that name and role, whose name or text holds `containing`."""
        for _, node in (within or self.root).walk():
            with contextlib.suppress(GLib.Error):
                if ((name is None or is_named(node, name))
                        and (role is None or node.role == role)
                        and (not containing or containing in node.name or containing in node.text)):
                    yield node

    def find(self, name: str | None = None, role: str | None = None, containing: str = "",
             within: Node | None = None, timeout: float = PATIENCE) -> Node:
        return self.wait(lambda: next(self.search(name, role, containing, within), None),
                         f"{role or 'a widget'} {name or containing!r}", timeout)

    def find_toast(self, text: str, top: Node | None = None) -> None:
        """A toast is last and near the top of the tree, and may not outlast a search of it all."""
        def look(node: Node, depth: int) -> bool:
            return text in node.name or depth > 0 and any(
                look(child, depth - 1) for child in reversed(node.children))

        self.wait(lambda: look(top or self.frame, TOAST_DEPTH), f"the toast {text!r}")

    def wait_gone(self, name: str | None = None, role: str | None = None,
                  containing: str = "") -> None:
        self.wait(lambda: not any(self.search(name, role, containing)),
                  f"{name or containing!r} to go")

    def click(self, name: str, within: Node | None = None) -> None:
        """Presses the button, switch or menu item of that name, once it is sensitive."""
        def press() -> bool:
            for node in self.search(name, within=within):
                usable = [action for action in node.actions if action in ("click", "toggle")]
                if usable and node.has("sensitive"):
                    node.do(usable[0])
                    return True
            return False

        self.wait(press, f"something to click named {name!r}")

    def point(self, node: Node, button: int = 1, clicks: int = 1,
              at: tuple[int, int] | None = None) -> None:
        """Clicks with the real pointer, in the middle of a widget of the active window or `at`."""
        def settled() -> bool:
            before = node.extents
            time.sleep(0.1)
            return before == node.extents and before[2] > 0

        self.wait(settled, "the widget to be laid out")
        x, y, width, height = node.extents
        dx, dy = at or (width // 2, height // 2)
        active = self.desktop.run("xdotool", "getactivewindow")
        self.desktop.run("xdotool", "mousemove", "--window", active, x + dx, y + dy,
                         "sleep", 0.1, "click", "--repeat", clicks, "--delay", 60, button)

    def type(self, text: str) -> None:
        self.desktop.run("xdotool", "type", "--delay", 8, "--", text)

    def type_path(self, path: Path | str) -> None:
        """Into a file chooser, all at once: its completion garbles quick typing."""
        def find_entry() -> Node | None:
            return next((node for top in self.root.children if top != self.frame
                         for node in self.search(role="text box", within=top)
                         if node.has("focused")), None)

        self.wait(find_entry, "the chooser's entry").set_text(str(path))

    def key(self, *keys: str) -> None:
        """Presses keys by xdotool's names, such as "ctrl+Return"."""
        self.desktop.run("xdotool", "key", *keys)

    def activate(self, action: str, parameter: str | None = None) -> None:
        """Activates a "win." action, with a parameter in GVariant's text form: "('main', 't')"."""
        bus = self.desktop.session_bus
        target = (bus, self.wait(lambda: find_owner(bus, self.process.pid), "the session bus"),
                  "/org/dbagent/App/window/1")
        name = action.removeprefix("win.")
        values: list[Any] = [GLib.Variant.parse(None, parameter)] if parameter else []
        self.wait(lambda: call(*target, "org.gtk.Actions.Describe", "s", name)[0], action)
        call(*target, "org.gtk.Actions.Activate", "sava{sv}", name, values, {})

    def ask(self, question: str) -> None:
        self.find("Question").set_text(question)
        self.click("Send")

    def resize(self, width: int, height: int) -> None:
        self.desktop.run("xdotool", "windowmove", self.id, 0, 0, "windowsize", self.id, width,
                         height)

    def screenshot(self, path: Path | str, whole_screen: bool = False) -> None:
        """The main window once it has settled. Popovers and dialogs need the whole screen."""
        time.sleep(1)
        self.desktop.run("import", "-window", "root" if whole_screen else self.id, path)

    def describe(self) -> str:
        """The tree of named widgets, for a failing test's report."""
        lines = []
        for depth, node in self.root.walk():
            with contextlib.suppress(GLib.Error):
                if not node.name.startswith(("Gtk", "Adw")) or node.text:
                    lines.append(f"{' ' * depth}{node.role} {node.name!r} {node.text[:80]!r}")
        return "\n".join(lines)

    def close(self) -> None:
        """Quits as a logout would, and checks that the program ran without a complaint."""
        self.process.terminate()
        try:
            status = self.process.wait(PATIENCE)
        finally:
            self.process.kill()
        log = self.log.read_text(errors="replace")
        assert status == 0 and "CRITICAL" not in log and "-WARNING" not in log, log
