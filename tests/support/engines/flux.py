"""The stand-in for InfluxDB 2."""

import signal
import sys
from pathlib import Path

from support.flux_server import BUCKET, ORGANIZATION, TOKEN
from support.servers import Servers, find_free_port


def start(servers: Servers) -> dict[str, str]:
    port = find_free_port()
    servers.launch("flux", ["env", f"PYTHONPATH={Path(__file__).parents[2]}", sys.executable, "-B",
                            "-m", "support.flux_server", str(port)], "ready", signal.SIGKILL)
    return {"DBA_TEST_FLUX":
            f"influxdb://127.0.0.1:{port}/{BUCKET}?org={ORGANIZATION}&token={TOKEN}"}
