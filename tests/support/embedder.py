"""An embedding server on loopback that knows a few synonyms, and nothing else."""

from __future__ import annotations

import contextlib
import json
import threading
from http.server import ThreadingHTTPServer

from support.model_server import Handler

MEANINGS = [("customer", "buyer"), ("order", "purchase"), ("payroll", "wage")]


class EmbeddingHandler(Handler):
    server: Embedder  # type: ignore[assignment]

    def do_POST(self) -> None:
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        self.server.texts.extend(texts)
        if len(self.server.texts) > self.server.stalls_after:
            self.server.stalled.set()
            self.server.closing.wait(120)
            return

        vectors = [[0.1, *(float(any(word in text.split(":")[0] for word in words))
                           for words in MEANINGS)] for text in texts]
        with contextlib.suppress(ConnectionError):
            self.send_json(200, {"data": [{"embedding": vector} for vector in vectors]})


class Embedder(ThreadingHTTPServer):
    """Keeps the `texts` that it was sent, and stops answering after `stalls_after` of them."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), EmbeddingHandler)
        self.texts: list[str] = []
        self.stalls_after = 1_000_000
        self.stalled = threading.Event()
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def close(self) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()
