"""What a running program holds, from /proc, and a full disk for it alone."""

from __future__ import annotations

import contextlib
import os
import resource
from collections.abc import Iterator
from pathlib import Path


def read_state(pid: int) -> tuple[str, int]:
    """Its state's letter, and its parent. One that has gone reads as a zombie of nobody's."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text(errors="replace").rpartition(") ")[2].split()
        return fields[0], int(fields[1])
    except (OSError, IndexError):
        return "Z", 0


def list_children(pid: int) -> list[int]:
    return [int(name) for name in os.listdir("/proc")
            if name.isdigit() and read_state(int(name))[1] == pid]


def is_running(pid: int) -> bool:
    return read_state(pid)[0] != "Z"


def count_threads(pid: int) -> int:
    return len(os.listdir(f"/proc/{pid}/task"))


def count_descriptors(pid: int) -> int:
    return len(os.listdir(f"/proc/{pid}/fd"))


def measure_megabytes(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


@contextlib.contextmanager
def full_disk(pid: int, room: int) -> Iterator[None]:
    """No file of the program's can be written past `room` bytes. Mounting a small disk needs
    root."""
    usual = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (room, usual[1]))
    try:
        yield
    finally:
        with contextlib.suppress(ProcessLookupError):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, usual)
