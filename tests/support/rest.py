"""A running "dbagent serve", and a client of it."""

import http.client
import json
import re
import subprocess
from collections.abc import Mapping, Sequence
from typing import Any

PREFIX = "/api/v1/agents/database/"


class RestServer:
    def __init__(self, command: Sequence[object], environment: Mapping[str, str]) -> None:
        self.process = subprocess.Popen([*map(str, command), "--port", "0"], env=environment,
                                        cwd=environment["HOME"], stderr=subprocess.PIPE, text=True)
        assert self.process.stderr is not None
        self.said = ""
        while not (listening := re.search(r"Listening on http://127.0.0.1:(\d+)", self.said)):
            line = self.process.stderr.readline()
            assert line, self.said
            self.said += line
        self.port = int(listening[1])
        shown = re.search(r"Token: (\S+)", self.said)
        self.token = shown[1] if shown else environment["DBAGENT_SERVE_TOKEN"]

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def send(self, path: str, body: Any = None, connection: Any = None,
             **headers: str) -> http.client.HTTPConnection:
        """A request with a body is a POST. It has the token unless `headers` has another."""
        connection = connection or self.connect()
        connection.request("GET" if body is None else "POST", PREFIX + path,
                           json.dumps(body) if isinstance(body, dict) else body,
                           {"Authorization": f"Bearer {self.token}", **headers})
        return connection

    def request(self, path: str, body: Any = None, **options: Any) -> tuple[int, Any]:
        connection = self.send(path, body, **options)
        reply = connection.getresponse()
        outcome = reply.status, json.loads(reply.read())
        if "connection" not in options:
            connection.close()
        return outcome

    def close(self) -> None:
        self.process.terminate()
        said = self.process.communicate(timeout=60)[1]
        assert self.process.returncode == 0 and "WARNING" not in said, said
