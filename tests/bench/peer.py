"""Runs DB Agent and DB Browser for SQLite in turn, and prints how they compare as Markdown.

The exit status is 1 if a target is missed. docs/benchmarks.md describes the method.
"""

import argparse
import os
import statistics
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from bench import works
from bench.programs import DbAgent, Program, SqliteBrowser
from bench.screen import Screen
from bench.works import Sample

LONGEST_FREEZE_SECONDS = 0.05


def as_time(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


def as_size(n_bytes: float) -> str:
    return f"{n_bytes / 1e6:,.0f} MB"


@dataclass
class Row:
    title: str
    work: Callable[[Program, Path], Sample]
    target: float  # the highest ratio that holds
    word: Callable[[float], str] = as_time
    against: str | None = None  # the row whose figure of ours stands in for the peer's


ROWS = {
    "rows": Row("Launch to the first rows of a 1M-row table", works.launch_to_rows, 0.6),
    "tables": Row("Launch to 2,000 tables", works.launch_to_tables, 0.6),
    "wide": Row("Open a table of 300 columns", works.open_wide_table, 0.05),
    "sort": Row("Sort 1M rows and reach the last", works.sort_and_reach_last, 0.1),
    "export": Row("Export 1M rows to CSV", works.export_csv, 0.5),
    "memory": Row("Peak memory, 1M rows loaded and scrolled",
                  works.load_and_scroll("million", 1_000_000), 1, as_size),
    "memory-10m": Row("Peak memory, 10M rows, against our own 1M",
                      works.load_and_scroll("ten-million", 10_000_000), 1.3, as_size, "memory"),
}

Samples = dict[str, list[Sample]]  # by the row's name


def find_figure(samples: list[Sample]) -> float:
    return statistics.median(sample.figure for sample in samples)


def find_cpu(samples: list[Sample]) -> float:
    return statistics.median(sum(step.cpu_seconds for step in s.steps) for s in samples)


def find_freeze(samples: list[Sample]) -> float:
    return statistics.median(max(step.freeze_seconds for step in s.steps) for s in samples)


def print_line(*cells: str) -> None:
    print("|", " | ".join(cells), "|")


def report(ours: Samples, peers: Samples) -> bool:
    """Prints the table, and tells whether every target holds."""
    verdicts = []
    print_line("Work", DbAgent.name, SqliteBrowser.name, "Ratio", "Target", "Holds", "CPU time",
               "Longest freeze")
    print_line(*["---"] * 8)

    for name, samples in ours.items():
        row = ROWS[name]
        others = ours[row.against] if row.against else peers[name]
        ratio = find_figure(samples) / find_figure(others)
        verdicts.append(ratio <= row.target)
        both = [samples] if row.against else [samples, others]
        print_line(row.title, row.word(find_figure(samples)),
                   "" if row.against else row.word(find_figure(others)), f"{ratio:.3f}",
                   f"≤ {row.target}", "yes" if verdicts[-1] else "**no**",
                   " / ".join(as_time(find_cpu(each)) for each in both),
                   " / ".join(as_time(find_freeze(each)) for each in both))

    freezes = [max(map(find_freeze, each.values())) for each in (ours, peers)]
    verdicts.append(freezes[0] <= LONGEST_FREEZE_SECONDS)
    print_line("Longest freeze once the window is up", *map(as_time, freezes),
               f"{freezes[0] / freezes[1]:.3f}", "≤ " + as_time(LONGEST_FREEZE_SECONDS),
               "yes" if verdicts[-1] else "**no**", "", "")
    return all(verdicts)


def measure(program: Program, name: str, options: argparse.Namespace) -> Sample:
    if options.screenshots:
        program.screen.album = options.screenshots / f"{name}-{type(program).__name__}"

    sample = ROWS[name].work(program, options.data)
    print(f"{name}, {program.name}: {ROWS[name].word(sample.figure)}; freezes of",
          ", ".join(as_time(step.freeze_seconds) for step in sample.steps), file=sys.stderr)
    return sample


def compare(screen: Screen, options: argparse.Namespace) -> bool:
    asked = set(options.only or ROWS)
    names = [name for name in ROWS if name in asked | {ROWS[each].against for each in asked}]
    agent, peer = DbAgent(screen, options.binary.resolve()), SqliteBrowser(screen)
    ours: Samples = {}
    peers: Samples = {}

    # The first launch fills the font and page caches.
    for program in (agent, peer):
        works.launch_to_tables(program, options.data)

    for run in range(options.runs):
        for name in names:
            # A peak of memory hardly varies, and ten million rows are slow to load.
            if run == 0 or not ROWS[name].against:
                ours.setdefault(name, []).append(measure(agent, name, options))
            if not ROWS[name].against:
                peers.setdefault(name, []).append(measure(peer, name, options))

    holds = report(ours, peers)
    print(f"\nMedians of {options.runs} on {os.cpu_count()} cores, at a load average of "
          f"{os.getloadavg()[1]:.1f}. Paired figures are ours, then the peer's.")
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="an optimised dbagent")
    parser.add_argument("--only", action="append", choices=ROWS, help="a row; may be repeated")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--data", type=Path, help="a folder that keeps the databases between runs")
    parser.add_argument("--screenshots", type=Path, help="a folder for how each work ended")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch, closing(Screen(Path(scratch))) as screen:
        options.data = (options.data or Path(scratch)).resolve()
        for folder in filter(None, (options.data, options.screenshots)):
            folder.mkdir(parents=True, exist_ok=True)
        return 0 if compare(screen, options) else 1


if __name__ == "__main__":
    sys.exit(main())
