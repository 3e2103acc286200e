"""Times `dbagent query --output csv` on DuckDB and ClickHouse, in turn with their own clients.

It prints Markdown, and exits with 1 if a target is missed. Each figure is the best of the runs,
from start to exit with the output going to a file. Memory is flat if four times the rows take
little more of it. Those rows are generated, so that an engine's cache of a file does not count.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from bench.query import N_ROWS, SQL, check_same_rows, run, summarise
from support import servers
from support.engines import clickhouse, duckdb

MOST_RATIO = 1.3
MOST_GROWTH = 1.3

DUCKDB_ROWS = """
SELECT i::INTEGER AS id, 'customer ' || (i * 7919 % 100003) AS customer,
       ['DE', 'FR', 'US', 'JP', 'BR', 'IN'][1 + i % 6] AS country, (i * 31 % 97)::INTEGER AS qty,
       ((i * 104729 % 1000003) / 100)::DECIMAL(10, 2) AS price,
       make_timestamp((1600000000 + i * 97) * 1000000) AS created,
       ['paid', 'open', 'void'][1 + i % 3] AS status,
       CASE WHEN i % 10 <> 3 THEN 'note for order ' || i END AS note
FROM range({}) AS n (i)"""

CLICKHOUSE_ROWS = """
SELECT toInt32(number) AS id, concat('customer ', toString(number * 7919 % 100003)) AS customer,
       ['DE', 'FR', 'US', 'JP', 'BR', 'IN'][1 + number % 6] AS country,
       toInt32(number * 31 % 97) AS qty, (number * 104729 % 1000003) / 100 AS price,
       toDateTime(1600000000 + number * 97) AS created,
       ['paid', 'open', 'void'][1 + number % 3] AS status,
       concat('note for order ', toString(number)) AS note
FROM system.numbers LIMIT {}"""

Command = Callable[[str], list[str]]


def compare(title: str, ours: Command, peer: list[str], rows: str, folder: Path,
            n_runs: int) -> bool:
    pairs = [(run(ours(SQL), folder / "ours.csv"), run(peer, folder / "peer.csv"))
             for _ in range(n_runs)]
    check_same_rows(folder / "ours.csv", folder / "peer.csv")
    small, large = (run(ours(rows.format(n * N_ROWS)), folder / "ours.csv") for n in (1, 4))

    we, they = (summarise(list(costs)) for costs in zip(*pairs))
    growth = large.peak_bytes / small.peak_bytes
    holds = we.seconds <= MOST_RATIO * they.seconds and growth <= MOST_GROWTH
    print(f"| `{title}` | {we.seconds:.2f} s | {they.seconds:.2f} s "
          f"| {we.seconds / they.seconds:.2f} | {we.cpu_seconds / they.cpu_seconds:.2f} "
          f"| {we.peak_bytes / 1e6:.0f} MB | {they.peak_bytes / 1e6:.0f} MB | {growth:.2f} "
          f"| {'holds' if holds else 'missed'} |", flush=True)
    return holds


def measure_duckdb(arguments: argparse.Namespace, own: servers.Servers, folder: Path) -> bool:
    ((variable, library),) = duckdb.start(own).items()
    client = arguments.duckdb or servers.find_program("duckdb")
    file = folder / "orders.duckdb"

    def ours(sql: str) -> list[str]:
        return ["env", f"{variable}={arguments.library or library}", arguments.dbagent, "query",
                "--output", "csv", sql, "--db", str(file)]

    file.touch()
    run([*ours(f"CREATE TABLE orders AS {DUCKDB_ROWS.format(N_ROWS)}"), "--allow-writes"],
        folder / "ours.csv")
    peer = [client, "-readonly", "-csv", "-nullvalue", "", str(file), SQL]
    return compare("duckdb -csv", ours, peer, DUCKDB_ROWS, folder, arguments.runs)


def measure_clickhouse(arguments: argparse.Namespace, own: servers.Servers, folder: Path) -> bool:
    variables = clickhouse.start(own)
    url = variables["DBA_TEST_CLICKHOUSE"]
    client = [servers.find_program("clickhouse-client"), "--host", "127.0.0.1",
              "--port", variables["DBA_TEST_CLICKHOUSE_NATIVE"],
              "--password", urlsplit(url).password or "", "--format", "CSVWithNames", "--query"]

    def ours(sql: str) -> list[str]:
        return [arguments.dbagent, "query", "--output", "csv", sql, "--db", url]

    create = f"CREATE TABLE orders ENGINE = TinyLog AS {CLICKHOUSE_ROWS.format(N_ROWS)}"
    subprocess.run([*client, create], check=True)
    return compare("clickhouse-client", ours, [*client, SQL], CLICKHOUSE_ROWS, folder,
                   arguments.runs)


def main() -> int:
    engines = {"duckdb": measure_duckdb, "clickhouse": measure_clickhouse}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dbagent", help="an optimised build of the program")
    parser.add_argument("--duckdb", help="DuckDB's client, if it is not on the path")
    parser.add_argument("--library", help="a libduckdb.so in place of the tests' own")
    parser.add_argument("--only", choices=engines)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()

    print("| Peer | Our time | Its time | Ratio | CPU ratio | Our memory | Its memory "
          "| Our memory, 4M rows to 1M | Target |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as name, servers.scratch_servers(offers_tls=False) as own:
        held = [measure(arguments, own, Path(name)) for engine, measure in engines.items()
                if arguments.only in (None, engine)]

    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
