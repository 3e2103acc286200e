"""Takes the real window through 1,000 turns and 1,000 cancellations, and watches what it holds.

The exit status is 1 if it complains, hangs, loses a step or grows. docs/benchmarks.md has the
figures.
"""

import argparse
import contextlib
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from support import processes, servers
from support.chat import Chat, list_saved
from support.desktop import Desktop, Window
from support.model_server import Json, Reply, ScriptedModel, call, say
from support.postgres import psql

TURNS_PER_CONVERSATION = 25
MAX_GROWTH = 1.05  # from half-way, by when the caches are full, to the end
MAX_MORE = 4  # threads or descriptors; pools keep a few, for a while
MAX_SESSIONS = 3  # that the pool keeps idle
LATEST_CANCEL = 0.4

SALES = """CREATE TABLE sales AS SELECT n AS id, 'Branch ' || n % 7 AS branch, n % 90 + 0.5 AS total
FROM generate_series(1, 2000) AS n"""
QUERIES = ["SELECT branch, sum(total) FROM sales GROUP BY 1 ORDER BY 1", "SELECT * FROM sales",
           "SELECT count(*) FROM sales", "SELECT missing FROM sales"]
TRICKLE = "SELECT id, repeat(branch, 1000), pg_sleep(0.3) FROM sales"
SESSIONS = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'DB Agent'"


class Responder(ScriptedModel):
    """Runs a query for each question, and then answers. Slowed down, it never gets to the end."""

    slow = False

    def choose_reply(self, request: Json) -> Reply:
        if request["messages"][-1]["role"] == "tool" or "tools" not in request:
            text = "Here is **the answer**.\n\n| a | b |\n|---|---|\n| 1 | 2000 |\n"
            return say(text * 500, delay=0.01) if self.slow else say(text)
        reply = call("query", sql=random.choice([*QUERIES, TRICKLE] if self.slow else QUERIES))
        reply.delay = 0.05 * self.slow
        return reply


@dataclass
class Holdings:
    megabytes: float
    threads: int
    descriptors: int
    sessions: int


class Session:
    def __init__(self, window: Window, url: str) -> None:
        self.window, self.url = window, url
        self.chat = Chat(window)
        self.asked: list[str] = []
        self.slowest_stop = 0.0

    def ask(self) -> None:
        self.asked.append(f"what do the sales show, take {len(self.asked)}?")
        self.chat.ask(self.asked[-1])

    def is_quiet(self) -> bool:
        return not self.chat.is_busy() and psql(self.url, SESSIONS + " AND state <> 'idle'") == "0"

    def take_turn(self) -> None:
        self.ask()
        self.window.wait(lambda: not self.chat.is_busy(), "the turn to end")

    def cancel(self) -> None:
        way = random.choices(["stop", "leave", "close"], [6, 1, 3])[0]
        if way == "close":
            self.window.activate("win.run-sql", repr(TRICKLE))
        else:
            self.ask()
        time.sleep(random.uniform(0, LATEST_CANCEL))

        start = time.monotonic()
        if way == "leave":
            self.window.activate("win.new-conversation")
        else:
            self.window.key("Escape" if way == "stop" else "ctrl+w")
        self.window.wait(self.is_quiet, "the work to stop")
        self.slowest_stop = max(self.slowest_stop, time.monotonic() - start)

    def measure(self) -> Holdings:
        """Once idle threads have had time to end."""
        time.sleep(2)
        pid = self.window.process.pid
        return Holdings(processes.measure_megabytes(pid), processes.count_threads(pid),
                        processes.count_descriptors(pid), int(psql(self.url, SESSIONS)))

    def repeat(self, title: str, step: Callable[[], None], count: int) -> bool:
        """Gives whether it stayed flat."""
        samples = []
        for number in range(1, count + 1):
            step()
            if number % TURNS_PER_CONVERSATION == 0:
                self.window.activate("win.new-conversation")
            if number % (count // 4) == 0:
                samples.append(held := self.measure())
                print(f"{number:5} {title}: {held.megabytes:.1f} MB, {held.threads} threads, "
                      f"{held.descriptors} descriptors, {held.sessions} sessions", flush=True)

        half, last = samples[1], samples[-1]
        return (last.megabytes <= half.megabytes * MAX_GROWTH and last.sessions <= MAX_SESSIONS
                and last.threads <= half.threads + MAX_MORE
                and last.descriptors <= half.descriptors + MAX_MORE)


def endure(session: Session, model: Responder, home: Path, count: int) -> bool:
    flat = session.repeat("turns", session.take_turn, count)
    model.slow = True
    flat &= session.repeat("cancels", session.cancel, count)
    model.slow = False
    session.take_turn()

    children = processes.list_children(session.window.process.pid)
    # A question that is stopped before it can be saved goes back to the composer.
    returned = session.window.find("Question").text.splitlines()
    session.window.close()
    saved = list_saved(home)
    lost = len(set(session.asked) - set(saved) - set(returned))
    answers = sum(text.startswith("here is") and len(text) < 100 for text in saved)
    print(f"{lost} of {len(session.asked):,} questions lost, {answers:,} of {count + 1:,} answers "
          f"saved, {len(children)} child processes. The slowest stop took "
          f"{session.slowest_stop:.2f} s.")
    return flat and lost == 0 and answers == count + 1 and not children


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--count", type=int, default=1000, help="a multiple of 100")
    given = parser.parse_args()
    random.seed(0)

    with contextlib.ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        own = stack.enter_context(servers.scratch_servers(offers_tls=False))
        model = stack.enter_context(contextlib.closing(Responder()))
        desktop = stack.enter_context(contextlib.closing(Desktop(home)))
        url, = own.start_postgres().values()
        psql(url, SALES)

        environment = {name: value for name, value in os.environ.items()
                       if name in ("ASAN_OPTIONS", "LSAN_OPTIONS", "G_SLICE")}
        environment.update(HOME=str(home), LANG="C.UTF-8", G_DEBUG="fatal-criticals")
        window = Window(desktop, [str(given.binary.resolve()), "--db", url, "--timeout-ms",
                                  "600000", *model.flags], environment, home)
        stack.callback(window.process.kill)
        passed = endure(Session(window, url), model, home, given.count)

    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
