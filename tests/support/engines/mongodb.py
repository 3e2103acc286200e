"""MongoDB, with accounts and optional TLS. DBA_TEST_MONGODB is a superuser's URL."""

import signal
import socket
import struct

from support.servers import (PASSWORD, Servers, find_free_port, find_tool_folder, give_to_server,
                             unprivileged)

OP_MSG = 2013


def encode(document: dict[str, str | list[str]]) -> bytes:
    """As much of BSON as one command takes, since the package has no shell."""
    body = b""
    for key, value in document.items():
        if isinstance(value, str):
            text = value.encode() + b"\0"
            body += b"\x02%s\0%s%s" % (key.encode(), struct.pack("<i", len(text)), text)
        else:
            items = encode({str(i): item for i, item in enumerate(value)})
            body += b"\x04%s\0%s" % (key.encode(), items)
    return struct.pack("<i", len(body) + 5) + body + b"\0"


def create_root(port: int) -> None:
    """A server that has no account lets loopback make the first."""
    command = encode({"createUser": "root", "pwd": PASSWORD, "roles": ["root"], "$db": "admin"})
    with socket.create_connection(("127.0.0.1", port)) as link, link.makefile("rb") as replies:
        link.sendall(struct.pack("<iiiiIb", len(command) + 21, 1, 0, OP_MSG, 0, 0) + command)
        reply = replies.read(int.from_bytes(replies.read(4), "little") - 4)
    if b"errmsg" in reply:
        raise RuntimeError(f"mongod made no account: {reply!r}")


def start(servers: Servers) -> dict[str, str]:
    program = find_tool_folder("mongodb") / "bin/mongod"
    folder, port = servers.folder, find_free_port()
    (folder / "mongodb").mkdir()
    give_to_server(folder / "mongodb")

    command = [str(program), "--dbpath=mongodb", "--bind_ip=127.0.0.1", f"--port={port}", "--auth",
               "--nounixsocket", "--wiredTigerCacheSizeGB=0.25",
               "--setParameter=diagnosticDataCollectionEnabled=false"]
    if servers.offers_tls:
        (folder / "mongodb.pem").write_text(
            (folder / "server.crt").read_text() + (folder / "server.key").read_text())
        command += ["--tlsMode=allowTLS", "--tlsCertificateKeyFile=mongodb.pem",
                    "--tlsCAFile=ca.crt", "--tlsAllowConnectionsWithoutCertificates"]
    servers.launch("mongodb", unprivileged(command), "Waiting for connections", signal.SIGKILL)

    create_root(port)
    return {"DBA_TEST_MONGODB":
            f"mongodb://root:{PASSWORD}@127.0.0.1:{port}/admin?authSource=admin"}
