"""What the emulator lacks of BigQuery: sign-in, bills, jobs that take time, and failures.

It runs no SQL. A test says what the dry run and the job are to give, and reads what was asked.
"""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

Json = dict[str, Any]
Answer = tuple[int, Json]

LOCATION = "europe-west2"
ROUTES = {
    "token": r"POST /token",
    "insert": r"POST .*/jobs",
    "cancel": r"POST .*/jobs/[^/]+/cancel",
    "job": r"GET .*/jobs/[^/]+",
    "jobs": r"GET .*/jobs",
    "results": r"GET .*/queries/[^/]+",
    "tables": r"GET .*/tables",
    "table": r"GET .*/tables/[^/]+",
    "data": r"GET .*/data",
    "dataset": r"GET .*",
}


def failure(status: int, reason: str, message: str) -> Answer:
    return status, {"error": {"code": status, "message": message,
                              "errors": [{"reason": reason, "message": message}]}}


def rows(*values: list[Any]) -> list[Json]:
    return [{"f": [{"v": cell} for cell in row]} for row in values]


@dataclass
class Request:
    route: str
    path: str
    options: dict[str, str]
    headers: dict[str, str]
    body: Json


@dataclass
class FakeBigQuery:
    """`script` has answers for a route, given in turn before the usual one; None is the usual."""

    statistics: Json = field(default_factory=lambda: {"statementType": "SELECT",
                                                      "totalBytesProcessed": "2000000000"})
    fields: list[Json] = field(default_factory=lambda: [{"name": "n", "type": "INTEGER"}])
    pages: list[list[Json]] = field(default_factory=lambda: [rows(["1"])])
    tables: dict[str, Json] = field(default_factory=dict)
    jobs: dict[str, list[Json]] = field(default_factory=dict)
    script: dict[str, list[Answer | None]] = field(default_factory=dict)
    requests: list[Request] = field(default_factory=list)
    is_slow: bool = False
    polled: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), make_handler(self))
        self.endpoint = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self) -> None:
        self.server.shutdown()
        self.server.server_close()

    def asked(self, route: str) -> list[Request]:
        return [request for request in self.requests if request.route == route]

    def add_table(self, name: str, columns: dict[str, str], **members: Any) -> None:
        self.tables[name] = {
            "tableReference": {"projectId": "shop", "datasetId": "sales", "tableId": name},
            "schema": {"fields": [{"name": n, "type": kind} for n, kind in columns.items()]},
            "type": "TABLE", **members}

    def answer(self, request: Request) -> Answer:
        self.requests.append(request)
        scripted = self.script.get(request.route)
        answer = scripted.pop(0) if scripted else None
        if answer is not None:
            return answer
        if request.route in ("job", "results", "cancel") and (
                request.options.get("location") != LOCATION):
            return failure(404, "notFound", "Not found: Job")
        if request.route == "table" and request.path.rsplit("/")[-1] not in self.tables:
            return failure(404, "notFound", "Not found: Table")
        return 200, self.usual(request)

    def usual(self, request: Request) -> Json:
        match request.route:
            case "token":
                return {"access_token": f"token-{len(self.asked('token'))}", "expires_in": 3599}
            case "dry" | "insert" | "job":
                opens = request.body.get("configuration", {}).get("query", {}).get("createSession")
                return {"jobReference": {"location": LOCATION}, "status": {"state": "RUNNING"},
                        "statistics": {"query": self.statistics, "startTime": "1000",
                                       "endTime": "3500",
                                       **({"sessionInfo": {"sessionId": "s1"}} if opens else {})}}
            case "results" if self.is_slow:
                self.polled.set()
                return {"jobComplete": False}
            case "results" | "data":
                return self.page(int(request.options.get("pageToken", "0")))
            case "tables":
                return {"tables": list(self.tables.values())}
            case "table":
                return self.tables[request.path.rsplit("/")[-1]]
            case "jobs":
                return {"jobs": self.jobs.get(request.options["stateFilter"], [])}
        return {}

    def page(self, number: int) -> Json:
        return {"jobComplete": True, "schema": {"fields": self.fields},
                "totalRows": str(sum(map(len, self.pages))),
                "totalBytesProcessed": self.statistics.get("totalBytesProcessed"),
                **({"rows": self.pages[number]} if self.pages[number] else {}),
                **({"pageToken": str(number + 1)} if number + 1 < len(self.pages) else {})}


def make_handler(fake: FakeBigQuery) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def log_message(self, format: str, *args: Any) -> None:
            pass

        def do_GET(self) -> None:
            url = urlsplit(self.path)
            text = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            route = next(name for name, pattern in ROUTES.items()
                         if re.fullmatch(pattern, f"{self.command} {url.path}"))
            body: Json = dict(parse_qsl(text)) if route == "token" else json.loads(text or "{}")
            if body.get("configuration", {}).get("dryRun"):
                route = "dry"

            status, answer = fake.answer(Request(route, unquote(url.path),
                                                 dict(parse_qsl(url.query)), dict(self.headers),
                                                 body))
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

        do_POST = do_GET

    return Handler
