"""InfluxDB 1.x, with accounts."""

import base64
import signal
import urllib.parse
import urllib.request

from support.servers import PASSWORD, Servers, find_free_port, find_program, unprivileged

CONFIGURATION = """
reporting-enabled = false
bind-address = "127.0.0.1:{backup_port}"
[meta]
dir = "{folder}/meta"
[data]
dir = "{folder}/data"
wal-dir = "{folder}/wal"
query-log-enabled = false
[monitor]
store-enabled = false
[http]
bind-address = "127.0.0.1:{port}"
auth-enabled = true
log-enabled = false
"""


def send(port: int, statement: str) -> None:
    key = base64.b64encode(f"root:{PASSWORD}".encode()).decode()
    request = urllib.request.Request(f"http://127.0.0.1:{port}/query",
                                     urllib.parse.urlencode({"q": statement}).encode(),
                                     {"Authorization": f"Basic {key}"})

    # The status comes before the statement has run.
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        said = reply.read()
    assert b"error" not in said, said


def start(servers: Servers) -> dict[str, str]:
    port, path = find_free_port(), servers.folder / "influxdb.conf"
    path.write_text(CONFIGURATION.format(folder=servers.folder / "influxdb", port=port,
                                         backup_port=find_free_port()))
    servers.launch("influxdb", unprivileged([find_program("influxd"), "-config", str(path)]),
                   "Listening for signals", signal.SIGKILL)
    send(port, f"CREATE USER root WITH PASSWORD '{PASSWORD}' WITH ALL PRIVILEGES")
    send(port, "CREATE DATABASE test")
    return {"DBA_TEST_INFLUXDB": f"influxdb://root:{PASSWORD}@127.0.0.1:{port}/test"}
