"""A stand-in for SQL Server that speaks enough TDS 7.4 for a real driver, and runs no SQL.

A test says what a statement gives, and then reads what the driver sent.
"""

import contextlib
import io
import socket
import socketserver
import ssl
import struct
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

BATCH, CALL, REPLY, ATTENTION, TRANSACTION, LOGIN, PRELOGIN = 1, 3, 4, 6, 14, 16, 18
LOGIN_ONLY, ENCRYPTED, PLAIN = 0, 1, 2
MORE, FAILED, COUNTED, STOPPED = 1, 2, 16, 32
COLLATION = bytes.fromhex("0904d00034")
PACKET_BYTES = 4096
TEXT_TYPES = {0x23: "cp1252", 0x63: "utf-16-le", 0xA7: "cp1252", 0xE7: "utf-16-le"}
PROCEDURES = {10: "sp_executesql", 11: "sp_prepare", 12: "sp_execute", 13: "sp_prepexec",
              15: "sp_unprepare"}


@dataclass
class Typed:
    """A value of a type that Python lacks: its TYPE_INFO, and its bytes."""

    info: bytes
    data: bytes


@dataclass
class Rows:
    """Every row has the types of the first. None is a NULL of text."""

    names: Sequence[str]
    rows: Sequence[Sequence[Any]]


@dataclass
class Failure:
    number: int
    message: str


class Silence:
    """No answer, until the driver cancels."""


Part = Rows | Failure | Silence | int


@dataclass
class Login:
    user: str
    password: str
    database: str
    encryption: int


@dataclass
class Request:
    sql: str
    parameters: list[Any] = field(default_factory=list)


def wide(text: str, length: str = "B") -> bytes:
    data = text.encode("utf-16-le")
    return struct.pack(f"<{length}", len(data) // 2) + data


def token(kind: int, body: bytes) -> bytes:
    return struct.pack("<BH", kind, len(body)) + body


def done(status: int = 0, count: int = 0, kind: int = 0xFD) -> bytes:
    return struct.pack("<BHHQ", kind, status, 0xC1, count)


def complain(failure: Failure) -> bytes:
    return token(0xAA, struct.pack("<IBB", failure.number, 1, 16) + wide(failure.message, "H")
                 + wide("fake") + wide("") + struct.pack("<I", 1))


def encode_value(value: Any) -> tuple[bytes, bytes]:
    """Its TYPE_INFO, and its place in a row."""
    if isinstance(value, int):
        value = Typed(b"\x26\x08", struct.pack("<q", value))
    if isinstance(value, Typed):
        return value.info, bytes([len(value.data)]) + value.data

    info = b"\xa5\xff\xff" if isinstance(value, bytes) else b"\xe7\xff\xff" + COLLATION
    if value is None:
        return info, b"\xff" * 8
    data = value if isinstance(value, bytes) else value.encode("utf-16-le")
    chunk = struct.pack("<I", len(data)) + data if data else b""
    return info, struct.pack("<Q", len(data)) + chunk + bytes(4)


def encode_rows(result: Rows) -> bytes:
    first = result.rows[0] if result.rows else [None] * len(result.names)
    out = [struct.pack("<BH", 0x81, len(result.names))]
    out += [struct.pack("<IH", 0, 1) + encode_value(value)[0] + wide(name)
            for name, value in zip(result.names, first, strict=True)]
    out += [b"\xd1" + b"".join(encode_value(value)[1] for value in row) for row in result.rows]
    return b"".join(out)


def encode_parts(parts: Sequence[Part], in_call: bool) -> bytes:
    out = b""
    for part, following in zip(parts, [*parts[1:], None]):
        more = MORE if following is not None or in_call else 0
        kind = 0xFF if in_call else 0xFD
        if isinstance(part, Rows):
            # A failure breaks the rows off.
            out += encode_rows(part)
            if not isinstance(following, Failure):
                out += done(more | COUNTED, len(part.rows), kind)
        elif isinstance(part, Failure):
            out += complain(part) + done(more | FAILED, 0, kind)
        elif isinstance(part, int):
            out += done(more | COUNTED, part, kind)
    return out if parts or in_call else done()


def take(stream: io.BytesIO, size: int) -> int:
    return int.from_bytes(stream.read(size), "little")


def read_long_value(stream: io.BytesIO, kind: int) -> bytes | None:
    width = 4 if kind in (0x22, 0x23, 0x63) else 2
    is_chunked = take(stream, width) == 0xFFFF and width == 2
    stream.read(len(COLLATION) if kind in TEXT_TYPES else 0)
    length = stream.read(8 if is_chunked else width)
    if set(length) == {0xFF}:
        return None
    if is_chunked:
        return b"".join(iter(lambda: stream.read(take(stream, 4)), b""))
    return stream.read(int.from_bytes(length, "little"))


def read_parameter(stream: io.BytesIO) -> Any:
    stream.read(2 * take(stream, 1) + 1)
    kind = take(stream, 1)
    if kind in (0x22, 0xA5, *TEXT_TYPES):
        data = read_long_value(stream, kind)
        return data.decode(TEXT_TYPES[kind]) if data is not None and kind in TEXT_TYPES else data

    info = stream.read(3 if kind in (0x6A, 0x6C) else 1)
    if not (data := stream.read(take(stream, 1))):
        return None
    if kind in (0x6A, 0x6C):
        return Decimal(f"{'+' if data[0] else '-'}{int.from_bytes(data[1:], 'little')}E-{info[2]}")
    if kind == 0x6D:
        return struct.unpack("<d", data)[0]
    return int.from_bytes(data, "little", signed=True)


class Session(socketserver.BaseRequestHandler):
    server: "FakeServer"

    def setup(self) -> None:
        self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.tls: ssl.SSLObject | None = None
        self.inward, self.outward = ssl.MemoryBIO(), ssl.MemoryBIO()
        self.prepared = ""

    def read_some(self, size: int) -> bytes:
        while self.tls is not None:
            try:
                return self.tls.read(size)
            except ssl.SSLWantReadError:
                if not self.inward.write(self.request.recv(65536)):
                    return b""
        return bytes(self.request.recv(size))

    def read(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            if not (more := self.read_some(size - len(data))):
                raise EOFError
            data += more
        return data

    def receive(self) -> tuple[int, bytes]:
        body, status = b"", 0
        while not status & 1:
            kind, status, length = struct.unpack(">BBH4x", self.read(8))
            body += self.read(length - 8)
        return kind, body

    def send(self, body: bytes, kind: int = REPLY) -> None:
        for start in range(0, len(body), PACKET_BYTES - 8):
            piece = body[start:start + PACKET_BYTES - 8]
            packet = struct.pack(">BBHHBB", kind, start + len(piece) == len(body), len(piece) + 8,
                                 51, 1, 0) + piece
            if self.tls is not None:
                self.tls.write(packet)
                packet = self.outward.read()
            self.request.sendall(packet)

    def shake_hands(self, context: ssl.SSLContext) -> None:
        """Until it is done, TLS travels inside TDS."""
        tls = context.wrap_bio(self.inward, self.outward, server_side=True)
        while tls.version() is None:
            self.inward.write(self.receive()[1])
            with contextlib.suppress(ssl.SSLWantReadError):
                tls.do_handshake()
            self.send(self.outward.read(), PRELOGIN)
        self.tls = tls

    def agree_on_encryption(self) -> int:
        options = self.receive()[1]
        wanted = options[struct.unpack_from(">H", options, 6)[0]]
        agreed = PLAIN if self.server.context is None or wanted == PLAIN else min(wanted, ENCRYPTED)
        self.send(struct.pack(">BHHBHHB6sB", 0, 11, 6, 1, 17, 1, 0xFF, b"\x10", agreed))
        if self.server.context is not None and agreed != PLAIN:
            self.shake_hands(self.server.context)
        return agreed

    def log_in(self) -> bool:
        encryption = self.agree_on_encryption()
        body = self.receive()[1]
        if encryption == LOGIN_ONLY:
            self.tls = None

        places = (struct.unpack_from("<HH", body, at) for at in (40, 44, 68))
        user, password, database = (body[start:start + 2 * length] for start, length in places)
        password = bytes((byte ^ 0xA5) >> 4 | (byte ^ 0xA5) << 4 & 0xFF for byte in password)
        login = Login(user.decode("utf-16-le"), password.decode("utf-16-le"),
                      database.decode("utf-16-le"), encryption)
        self.server.logins.append(login)
        if login.user == "stranger":
            self.send(complain(Failure(18456, "Login failed for user 'stranger'.")) + done(FAILED))
            return False

        self.send(token(0xE3, b"\x01" + wide(login.database) + wide("master"))
                  + token(0xE3, b"\x07\x05" + COLLATION + b"\0")
                  + token(0xAD, b"\x01\x74\0\0\x04" + wide("Microsoft SQL Server") + b"\x10\0\0\0")
                  + done())
        return True

    def change_transaction(self, stream: io.BytesIO) -> bytes:
        action = take(stream, 2)
        begun = token(0xE3, b"\x08\x08" + b"\x01" * 8 + b"\0")
        self.server.requests.append(Request({5: "BEGIN", 7: "COMMIT", 8: "ROLLBACK"}[action]))
        if action == 5:
            return begun + done()

        stream.read(2 * take(stream, 1))
        ended = token(0xE3, bytes([action + 2, 0, 8]) + b"\x01" * 8)
        return ended + (begun if take(stream, 1) else b"") + done()

    def run(self, request: Request, in_call: bool) -> bytes:
        self.server.requests.append(request)
        parts = self.server.find_answer(request)
        if any(isinstance(part, Silence) for part in parts):
            raise TimeoutError
        return encode_parts(parts, in_call)

    def call(self, stream: io.BytesIO) -> bytes:
        length = take(stream, 2)
        procedure = (PROCEDURES[take(stream, 2)] if length == 0xFFFF
                     else stream.read(2 * length).decode("utf-16-le"))
        stream.read(2)
        values = []
        while (byte := stream.read(1)) not in (b"", b"\xff"):
            stream.seek(-1, io.SEEK_CUR)
            values.append(read_parameter(stream))

        out = handle = b""
        if procedure in ("sp_prepare", "sp_prepexec"):
            self.prepared = values[2]
            handle = struct.pack("<BHBBIH3sI", 0xAC, 0, 0, 1, 0, 0, b"\x26\x04\x04", 1)
        if procedure == "sp_executesql":
            out = self.run(Request(values[0], values[2:]), True)
        elif procedure in ("sp_execute", "sp_prepexec"):
            out = self.run(Request(self.prepared, values[3 if handle else 1:]), True)
        out += b"\x79" + bytes(4) + handle + done(MORE if byte else 0, 0, 0xFE)
        return out + self.call(stream) if byte else out

    def answer(self, kind: int, body: bytes) -> bytes:
        stream = io.BytesIO(body[int.from_bytes(body[:4], "little"):])
        if kind == ATTENTION:
            self.server.requests.append(Request("ATTENTION"))
            return done(STOPPED)
        if kind == BATCH:
            return self.run(Request(stream.read().decode("utf-16-le")), False)
        return self.call(stream) if kind == CALL else self.change_transaction(stream)

    def handle(self) -> None:
        with contextlib.suppress(EOFError, OSError):
            logged_in = self.log_in()
            while logged_in:
                with contextlib.suppress(TimeoutError):
                    self.send(self.answer(*self.receive()))


class FakeServer(socketserver.ThreadingTCPServer):
    """On loopback. It offers TLS given a folder with server.crt, and refuses "stranger"."""

    daemon_threads = True

    def __init__(self, certificates: Path | None = None) -> None:
        super().__init__(("127.0.0.1", 0), Session)
        self.port = self.server_address[1]
        self.logins: list[Login] = []
        self.requests: list[Request] = []
        self.answers: list[tuple[str, Sequence[Any], Sequence[Part]]] = []

        self.context: ssl.SSLContext | None = None
        if certificates is not None:
            self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            self.context.maximum_version = ssl.TLSVersion.TLSv1_2
            self.context.load_cert_chain(certificates / "server.crt", certificates / "server.key")
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def on(self, text: str, *parts: Part, given: Sequence[Any] = ()) -> None:
        """Answers what holds that text, and has those parameters. The newest answer wins."""
        self.answers.insert(0, (text, given, parts))

    def on_query(self, path: Path, rows: Sequence[Sequence[Any]], given: Sequence[Any]) -> None:
        """Gives rows, as text, to the query in that file. The driver respells each ?."""
        cells = [[cell if cell is None else str(cell) for cell in row] for row in rows]
        self.on(path.read_text().strip().partition("?")[0],
                Rows([""] * (len(rows[0]) if rows else 1), cells), given=given)

    def find_answer(self, request: Request) -> Sequence[Part]:
        return next((parts for text, given, parts in self.answers
                     if text in request.sql and list(given) in ([], request.parameters)), [])

    def list_statements(self) -> list[str]:
        return [request.sql for request in self.requests]

    def close(self) -> None:
        self.shutdown()
        self.server_close()
