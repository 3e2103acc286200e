"""Keeps 50 clients at "dbagent serve" for a minute, and watches its errors, memory and files.

The exit status is 1 if a request fails or the server grows. docs/benchmarks.md has the figures.
"""

import argparse
import contextlib
import itertools
import os
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support.model_server import ScriptedModel, say
from support.rest import RestServer

CLIENTS = 50
MAX_GROWTH = 1.05  # of the last quarter over the second, by when the caches are full
LISTS = ["roles", "formats", "intents", "drivers", "schemas", "schemas/main"]


def work(server: RestServer, number: int, until: float) -> Counter[tuple[str, int]]:
    """Every other client keeps its connection for as long as the server lets it."""
    outcomes: Counter[tuple[str, int]] = Counter()
    with contextlib.closing(server.connect()) as connection:
        options = {"connection": connection} if number % 2 else {}
        for path in itertools.cycle([*LISTS, "ask"]):
            if time.monotonic() > until:
                break
            body = {"question": "What does the shop sell?"} if path == "ask" else None
            outcomes["turn" if body else "list", server.request(path, body, **options)[0]] += 1
    return outcomes


def measure(pid: int) -> tuple[float, int]:
    """Megabytes resident, and open files."""
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6, len(os.listdir(f"/proc/{pid}/fd"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--seconds", type=int, default=60)
    given = parser.parse_args()

    with tempfile.TemporaryDirectory() as home, contextlib.closing(ScriptedModel()) as model:
        with contextlib.closing(sqlite3.connect(f"{home}/shop.db")) as database:
            database.executescript("CREATE TABLE goods (name); INSERT INTO goods VALUES ('tea')")
        model.script(*[say("It sells tea.")] * 200_000)
        server = RestServer([given.binary.resolve(), "serve", "--db", "shop.db", *model.flags],
                            {"HOME": home, "DBUS_SESSION_BUS_ADDRESS": "disabled:"})
        with contextlib.closing(server), ThreadPoolExecutor(CLIENTS) as pool:
            until = time.monotonic() + given.seconds
            clients = [pool.submit(work, server, number, until) for number in range(CLIENTS)]
            samples = []
            while time.monotonic() < until:
                time.sleep(0.5)
                samples.append(measure(server.process.pid))
            outcomes = sum((client.result() for client in clients), Counter[tuple[str, int]]())
            time.sleep(1)
            files = measure(server.process.pid)[1]

    quarter = len(samples) // 4
    early, late = max(samples[quarter:2 * quarter])[0], max(samples[-quarter:])[0]
    failed = sum(count for (_, status), count in outcomes.items() if status != 200)
    print(f"{CLIENTS} clients for {given.seconds} s: {outcomes['turn', 200]:,} turns, "
          f"{outcomes['list', 200]:,} lists, {failed} failed. Peak memory {early:.1f} MB in the "
          f"second quarter and {late:.1f} MB in the last; {files} files open afterwards.")
    return int(failed > 0 or late > early * MAX_GROWTH or files > CLIENTS)


if __name__ == "__main__":
    sys.exit(main())
