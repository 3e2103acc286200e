"""A scripted model on loopback, speaking Chat Completions."""

from __future__ import annotations

import contextlib
import json
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


@dataclass
class Reply:
    text: str = ""
    calls: list[tuple[str, str]] = field(default_factory=list)  # names, and arguments as text
    reasoning: str = ""
    delay: float = 0  # before each piece of the stream
    hold: threading.Event | None = None  # after its text, the stream waits for this
    breaks_off: bool = False  # after its text
    status: int = 200  # any other is sent as an error, with the text as its message

    def deltas(self) -> Iterator[Json]:
        for key, text in ("reasoning_content", self.reasoning), ("content", self.text):
            for start in range(0, len(text), 8):
                yield {key: text[start:start + 8]}
        for index, (name, arguments) in enumerate(self.calls):
            yield {"tool_calls": [{"index": index, "id": f"call_{time.monotonic_ns()}",
                                   "type": "function",
                                   "function": {"name": name, "arguments": arguments}}]}


def say(text: str, **options: Any) -> Reply:
    return Reply(text, **options)


def call(name: str, /, **arguments: Any) -> Reply:
    return Reply(calls=[(name, json.dumps(arguments))])


class Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def log_message(self, format: str, *arguments: Any) -> None:
        pass

    def start(self, status: int, content_type: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()

    def send_json(self, status: int, body: Json) -> None:
        self.start(status, "application/json")
        self.wfile.write(json.dumps(body).encode())

    def send_event(self, body: Json) -> None:
        self.wfile.write(f"data: {json.dumps(body)}\n\n".encode())

    def do_GET(self) -> None:
        if self.path == "/v1/models":
            self.send_json(200, {"data": [{"id": name, **self.server.details}
                                          for name in self.server.models]})
        else:
            self.send_json(404, {"error": {"message": "no such route"}})

    def do_POST(self) -> None:
        body = self.rfile.read(length := int(self.headers["Content-Length"]))
        if len(body) < length:
            return  # it was cancelled as it was sent
        reply = self.server.choose_reply(json.loads(body))
        with contextlib.suppress(ConnectionError):
            if reply.status == 200:
                self.stream(reply)
            else:
                self.send_json(reply.status, {"error": {"message": reply.text}})

    def stream(self, reply: Reply) -> None:
        self.start(200, "text/event-stream")
        for delta in reply.deltas():
            time.sleep(reply.delay)
            self.send_event({"choices": [{"index": 0, "delta": delta}]})
        if reply.hold:
            reply.hold.wait(120)
        if reply.breaks_off:
            return
        reason = "tool_calls" if reply.calls else "stop"
        self.send_event({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]})
        self.send_event({"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 20}})
        self.wfile.write(b"data: [DONE]\n\n")


class ScriptedModel(ThreadingHTTPServer):
    """Gives its `replies` in order, and keeps the bodies of the `requests`."""

    def __init__(self, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.models = ["scripted"]
        self.details: Json = {}  # what the list of models says of each
        self.replies: list[Reply] = []
        self.requests: list[Json] = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.flags = ["--provider", "compatible", "--base-url", self.url, "--model", "scripted"]
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def script(self, *replies: Reply) -> None:
        self.replies.extend(replies)

    def choose_reply(self, request: Json) -> Reply:
        self.requests.append(request)
        if not self.replies:
            return Reply("the script has no more replies", status=400)
        return self.replies.pop(0)

    def close(self) -> None:
        self.shutdown()
        self.server_close()
