"""The conversation of a running window, driven by its actions. No step searches the whole window,
so a thousand turns are affordable."""

from __future__ import annotations

import contextlib
import sqlite3
from pathlib import Path

from gi.repository import GLib

from support.desktop import Window
from support.model_server import ScriptedModel, call, say


def read_store(home: Path | str, sql: str) -> list[str]:
    path = Path(home, ".local/share/dbagent/store.db")
    with contextlib.closing(sqlite3.connect(path, timeout=60)) as store:
        return [str(row[0]) for row in store.execute(sql)]


def list_saved(home: Path | str) -> list[str]:
    """The questions, statements and answers of every saved conversation, in small letters."""
    return read_store(home, "SELECT search FROM steps WHERE search <> '' "
                            "ORDER BY conversation, position")


class Chat:
    def __init__(self, window: Window) -> None:
        self.window = window
        self.pane = window.find("Question")
        while "chat.show-latest" not in self.pane.actions:
            self.pane = self.pane.parent

    def is_busy(self) -> bool:
        return "chat.stop" in self.pane.actions

    def ask(self, question: str) -> None:
        self.window.activate("win.ask", GLib.Variant("s", question).print_(False))

    def expect(self, text: str) -> None:
        """Waits until the conversation says this, and the turn is over."""
        self.window.find(containing=text, within=self.pane)
        self.window.wait(lambda: not self.is_busy(), "the turn to end")

    def run_query(self, model: ScriptedModel, sql: str, answer: str) -> str:
        """One whole turn. Gives what the model was told of its query."""
        model.script(call("query", sql=sql), say(answer))
        self.ask("What does it give?")
        self.expect(answer)
        return str(model.requests[-1]["messages"][-1]["content"])
