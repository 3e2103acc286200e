"""ClickHouse's HTTP interface, as much as the driver uses, in front of chdb.

    chdb_front.py FOLDER PORT PASSWORD

SQL, settings, formats and messages are the engine's. Sessions, query ids and the framing of a late
error, as servers do it from 25.11, are imitated here.
"""

import base64
import contextlib
import itertools
import re
import sys
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import chdb

TAG = "kqzhvnwtrdmbxlcs"
NOT_SETTINGS = {"database", "default_format", "query_id", "readonly", "session_check",
                "session_id", "session_timeout"}

folder, port, password = sys.argv[1:]
sessions: dict[str, Any] = {"": chdb.connect(folder)}  # one keeps the engine loaded


def quote(text: str, mark: str = "'") -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark


def configure(connection: Any, options: dict[str, str]) -> None:
    settings = {name: value for name, value in options.items()
                if name not in NOT_SETTINGS and not name.startswith("param_")}
    settings["log_comment"] = options.get("query_id", "")
    if "database" in options:
        connection.query(f"USE {quote(options['database'], '`')}")
    if "readonly" in options:
        settings["readonly"] = options["readonly"]
    for name, value in settings.items():
        connection.query(f"SET {name} = {quote(value)}")


def run(connection: Any, sql: str, options: dict[str, str]) -> Iterator[bytes]:
    """chdb streams only a SELECT, without totals, and with the header before each block."""
    form = options.get("default_format", "TabSeparated")
    values = {name[6:]: value for name, value in options.items() if name.startswith("param_")}
    sql = re.sub(r"^KILL QUERY WHERE query_id", "KILL QUERY WHERE Settings['log_comment']", sql)
    has_rows = False

    if re.match(r"\s*(SELECT|WITH)\b", sql, re.IGNORECASE) and not re.search("FORMAT|TOTALS", sql):
        with connection.send_query(sql, form, params=values) as blocks:
            for block in blocks:
                is_repeat = has_rows and form.endswith("WithNamesAndTypes")
                yield block.bytes().split(b"\n", 2)[2] if is_repeat else block.bytes()
                has_rows = True
    if not has_rows:
        yield connection.query(sql, form, params=values).bytes()


def describe(error: Exception) -> bytes:
    return str(error).removeprefix("Streaming query failed: ").encode() + b"\n"


class Front(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def fail(self, status: int, message: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(len(message)))
        self.end_headers()
        self.wfile.write(message)

    def send_chunk(self, data: bytes) -> None:
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def answer(self, connection: Any, sql: str, options: dict[str, str]) -> None:
        blocks = run(connection, sql, options)
        try:
            configure(connection, options)
            first = next(blocks)
        except RuntimeError as error:
            self.fail(500, describe(error))
            return

        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.send_header("X-ClickHouse-Exception-Tag", TAG)
        self.end_headers()
        try:
            for block in filter(None, itertools.chain([first], blocks)):
                self.send_chunk(block)
            self.send_chunk(b"")
        except RuntimeError as error:
            message, tag = describe(error), TAG.encode()
            self.send_chunk(b"\r\n__exception__\r\n%s\r\n%s%d %s\r\n__exception__\r\n"
                            % (tag, message, len(message), tag))

    def do_POST(self) -> None:
        options = dict(parse_qsl(urlsplit(self.path).query, keep_blank_values=True))
        sql = self.rfile.read(int(self.headers["Content-Length"])).decode()
        login = base64.b64encode(f"default:{password}".encode()).decode()
        session = options.get("session_id")
        self.close_connection = True

        if self.headers["Authorization"] != f"Basic {login}":
            self.fail(403, b"Code: 516. DB::Exception: default: Authentication failed.\n")
            return
        if session is not None and session not in sessions:
            sessions[session] = chdb.connect(folder)

        connection = sessions[session] if session is not None else chdb.connect(folder)
        with contextlib.suppress(ConnectionError):
            self.answer(connection, sql, options)
        if session is None:
            connection.close()


with ThreadingHTTPServer(("127.0.0.1", int(port)), Front) as server:
    print("Listening", flush=True)
    server.serve_forever()
