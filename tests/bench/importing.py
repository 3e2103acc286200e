"""Times `dbagent import` on 1M rows of 8 columns, in turn with each engine's client.

It prints Markdown, and exits with 1 if a target is missed. Each figure is the best of the runs,
from start to exit, into an empty database. The peer is given the table that we create, so both
store the same types. CPU time is the client's alone. Memory is the highest of the runs, and is flat
if a tenth of the rows takes as much, within a quarter.
"""

import argparse
import itertools
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench import databases
from bench.query import N_ROWS, Cost, run, summarise
from support import servers

CHECKSUM = ("SELECT count(*), count(NULLIF(note, '')), sum(qty), CAST(round(sum(price)) AS bigint),"
            " max(created), sum(length(customer)) FROM orders")


@dataclass
class Peer:
    title: str
    most_ratio: float
    database: str
    client: list[str]  # which a statement follows
    load: list[str]
    create: Callable[[], str]  # the statement that makes the table as it is now

    def ask(self, sql: str) -> str:
        return subprocess.run([*self.client, sql], check=True, text=True,
                              stdout=subprocess.PIPE).stdout.strip()


def compare(dbagent: str, peer: Peer, folder: Path, n_runs: int) -> bool:
    def time_ours(file: str) -> Cost:
        peer.ask("DROP TABLE IF EXISTS orders")
        return run([dbagent, "import", str(folder / file), "--table", "orders", "--allow-writes",
                    "--db", peer.database], folder / "output")

    small = time_ours("tenth.csv")
    ours, theirs = [], []
    for _ in range(n_runs):
        ours.append(time_ours("orders.csv"))
        checksum, create = peer.ask(CHECKSUM), peer.create()
        peer.ask(f"DROP TABLE orders; {create}")
        theirs.append(run(peer.load, folder / "output"))
        if peer.ask(CHECKSUM) != checksum or not checksum.startswith(f"{N_ROWS}|"):
            sys.exit(f"the tables differ: {checksum} and {peer.ask(CHECKSUM)}")

    we, they = summarise(ours), summarise(theirs)
    holds = we.seconds <= peer.most_ratio * they.seconds and we.peak_bytes < 1.25 * small.peak_bytes
    print(f"| `{peer.title}` | {we.seconds:.2f} s | {they.seconds:.2f} s "
          f"| {we.seconds / they.seconds:.2f} | {peer.most_ratio} "
          f"| {we.cpu_seconds:.2f} s | {they.cpu_seconds:.2f} s "
          f"| {we.peak_bytes / 1e6:.0f} MB | {small.peak_bytes / 1e6:.0f} MB "
          f"| {'holds' if holds else 'missed'} |", flush=True)
    return holds


def write_files(folder: Path) -> Path:
    path = folder / "orders.csv"
    run(["sqlite3", "-csv", "-header", str(databases.prepare(folder, "million")),
         "SELECT * FROM orders"], path)
    with path.open() as whole, (folder / "tenth.csv").open("w") as tenth:
        tenth.writelines(itertools.islice(whole, N_ROWS // 10))
    return path


def make_sqlite(file: Path) -> Peer:
    database = str(file.with_suffix(".db"))
    peer = Peer("sqlite3 .import", 1.0, database, ["sqlite3", database],
                ["sqlite3", database, f".import --csv --skip 1 '{file}' orders"],
                lambda: peer.ask(".schema orders"))
    peer.ask("VACUUM")
    return peer


def make_postgres(file: Path, url: str) -> Peer:
    psql = [servers.find_program("psql"), "-qXAt", "-v", "ON_ERROR_STOP=1", url,
            "-c", "SET client_min_messages = warning", "-c"]
    peer = Peer("psql \\copy", 1.5, url, psql, [*psql, f"\\copy orders FROM '{file}' CSV HEADER"],
                lambda: peer.ask(
                    "SELECT format('CREATE TABLE orders (%s)', string_agg(column_name || ' ' || "
                    "data_type, ', ' ORDER BY ordinal_position)) FROM information_schema.columns "
                    "WHERE table_name = 'orders'"))
    return peer


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dbagent", help="an optimised build of the program")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()

    print("| Peer | Our time | Its time | Ratio | At most | Our CPU | Its CPU | Our memory "
          "| For a tenth | Target |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as name, servers.scratch_servers(offers_tls=False) as own:
        folder = Path(name)
        file = write_files(folder)
        holds = compare(arguments.dbagent, make_sqlite(file), folder, arguments.runs)
        (url,) = own.start_postgres().values()
        holds &= compare(arguments.dbagent, make_postgres(file, url), folder, arguments.runs)

    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
