"""Today's ClickHouse: the engine in chdb, behind the HTTP front in chdb_front.py."""

import signal
from pathlib import Path

from ..servers import PASSWORD, Servers, find_free_port, find_tool_folder

FRONT = Path(__file__).parent.parent / "chdb_front.py"


def start(servers: Servers) -> dict[str, str]:
    python = find_tool_folder("python") / "bin/python"
    port = find_free_port()
    command = [str(python), "-I", str(FRONT), str(servers.folder / "chdb"), str(port), PASSWORD]

    servers.launch("chdb", command, "Listening", signal.SIGKILL)
    return {"DBA_TEST_CHDB": f"clickhouse://default:{PASSWORD}@127.0.0.1:{port}/default"}
