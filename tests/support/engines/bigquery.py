"""bqemulator, an independent imitation of BigQuery's REST API on DuckDB. It asks for no sign-in."""

import signal

from ..servers import Servers, find_free_port, find_tool_folder

# Left to itself it downloads DuckDB's extensions for geography and Avro, which no test needs.
LAUNCHER = """
from bqemulator.cli import main
from bqemulator.storage.engine import DuckDBEngine
DuckDBEngine._load_spatial = DuckDBEngine._load_format_extensions = lambda self: None
main()
"""


def start(servers: Servers) -> dict[str, str]:
    python = find_tool_folder("python") / "bin/python"
    port = find_free_port()
    command = [str(python), "-Iu", "-c", LAUNCHER, "start", f"--rest-port={port}",
               f"--grpc-port={find_free_port()}", "--log-level=info"]

    servers.launch("bigquery", command, "rest.listen", signal.SIGKILL)
    return {"DBA_TEST_BIGQUERY": f"bigquery://test-project?endpoint=http://127.0.0.1:{port}"}
