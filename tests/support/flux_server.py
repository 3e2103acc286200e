"""A stand-in for InfluxDB 2, which no package offers. It has one bucket, and runs a part of Flux.

tests/cli/test_influx.py holds its replies against the vendor's client. Beyond the real server it
has sleep(), and running(), which has a row for each script that is asleep.
"""

import csv
import io
import itertools
import json
import re
import select
import sys
import time
from collections.abc import Callable, Iterator
from datetime import datetime, timezone
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from support.flux_language import Invalid, Parser, Scope, Time

ORGANIZATION, BUCKET, TOKEN = "test", "dbagent_test", "test-token"
TYPES = {bool: "boolean", int: "long", float: "double", str: "string", Time: "dateTime:RFC3339"}

Row = dict[str, Any]
Table = tuple[list[str], list[Row]]  # the columns that it is grouped by, and its rows
Tables = Iterator[Table]

series: dict[tuple[tuple[str, str], ...], dict[int, Any]] = {}
sleepers: set[int] = set()


def store(line: str) -> None:
    def split(text: str, mark: str) -> list[str]:
        return re.findall(rf'(?:"(?:[^"\\]|\\.)*"|\\.|[^{mark}\\])+', text)

    def plain(text: str) -> str:
        return re.sub(r"\\(.)", r"\1", text)

    head, fields, moment = split(line, " ")
    name, *tags = split(head, ",")
    for field, text in (split(pair, "=") for pair in split(fields, ",")):
        key = [("_field", plain(field)), ("_measurement", plain(name))]
        key += [(plain(tag), plain(value)) for tag, value in (split(pair, "=") for pair in tags)]
        series.setdefault(tuple(key), {})[int(moment)] = (
            plain(text[1:-1]) if text[0] == '"' else int(text[:-1]) if text[-1] == "i"
            else text == "true" if text.isalpha() else float(text))


def read(bucket: str) -> Tables:
    if bucket != BUCKET:
        raise LookupError(f'could not find bucket "{bucket}"')
    for key, points in sorted(series.items()):
        yield list(dict(key)), [{"_time": Time(moment), "_value": value, **dict(key)}
                                for moment, value in sorted(points.items())]


def each(change: Callable[..., Any]) -> Callable[..., list[Table]]:
    """Makes a function of one table's rows into one of a stream."""
    def apply(tables: Tables, **arguments: Any) -> Any:
        return ((key, list(change(key, rows, **arguments))) for key, rows in tables if rows)
    return apply


def group(tables: Tables, columns: list[str] | None = None) -> Tables:
    groups: dict[tuple[Any, ...], list[Row]] = {}
    for row in (row for _, rows in tables for row in rows):
        groups.setdefault(tuple(row.get(name) for name in columns or []), []).append(row)
    return ((columns or [], rows) for rows in groups.values())


def pivot(tables: Tables, **_: Any) -> Tables:
    groups: dict[tuple[tuple[str, Any], ...], dict[int, Row]] = {}
    for key, row in ((key, row) for key, rows in tables for row in rows):
        shared = {name: row[name] for name in key if name != "_field"}
        rows = groups.setdefault(tuple(shared.items()), {})
        wide = rows.setdefault(row["_time"], shared | {"_time": row["_time"]})
        wide[row["_field"]] = row["_value"]
    return ((list(dict(key)), list(rows.values())) for key, rows in groups.items())


def within(key: list[str], rows: list[Row], start: int, stop: int = 2**63) -> Iterator[Row]:
    start += time.time_ns() if start < 0 and not isinstance(start, Time) else 0
    return (row for row in rows if start <= row["_time"] < stop)


def aggregate(function: Callable[[list[Any]], Any]) -> Callable[..., Any]:
    return each(lambda key, rows, column="_value": [
        {name: rows[0][name] for name in key} | {column: function([row[column] for row in rows])}])


def windows(key: list[str], rows: list[Row], every: int, fn: Any, **_: Any) -> Iterator[Row]:
    for number, part in itertools.groupby(rows, lambda row: row["_time"] // every):
        yield next(fn([(key, list(part))]))[1][0] | {"_time": Time((number + 1) * every)}


def listing(values: Any, column: str = "_value") -> list[Table]:
    return [([], [{column: value} for value in dict.fromkeys(values)])]


def keys_of(bucket: str, measurement: str | None = None) -> list[Row]:
    return [{name: rows[0][name] for name in key} for key, rows in read(bucket)
            if measurement in (None, rows[0]["_measurement"])]


PRELUDE: Scope = {
    "true": True, "false": False, "from": read, "group": group, "pivot": pivot,
    "float": lambda v: float(v), "int": lambda v: int(v), "string": lambda v: str(v),
    "range": each(within), "aggregateWindow": each(windows),
    "count": aggregate(len), "sum": aggregate(sum), "mean": aggregate(lambda v: sum(v) / len(v)),
    "last": each(lambda key, rows: rows[-1:]),
    "limit": each(lambda key, rows, n: rows[:n]),
    "filter": each(lambda key, rows, fn: (row for row in rows if fn(r=row))),
    "map": each(lambda key, rows, fn: (fn(r=row) for row in rows)),
    "sort": each(lambda key, rows, columns, desc=False: sorted(
        rows, key=lambda row: [row[name] for name in columns], reverse=desc)),
    "keep": each(lambda key, rows, columns: (
        {name: row[name] for name in row if name in columns} for row in rows)),
    "drop": each(lambda key, rows, columns: (
        {name: row[name] for name in row if name not in columns} for row in rows)),
    "rename": each(lambda key, rows, columns: (
        {columns.get(name, name): row[name] for name in row} for row in rows)),
    "duplicate": each(lambda key, rows, column, **named: (
        row | {named["as"]: row[column]} for row in rows)),
    "distinct": each(lambda key, rows, column: listing(row[column] for row in rows)[0][1]),
    "union": lambda tables: itertools.chain(*tables),
    "yield": lambda tables, name: (name, tables),
    "buckets": lambda: [([], [{"name": "_monitoring", "retentionPeriod": 604800 * 10**9},
                              {"name": BUCKET, "retentionPeriod": 0}])],
    "running": lambda: listing(sleepers),
    "/": {
        "profiler": {},
        "array": {"from": lambda rows: [([], rows)]},
        "strings": {"substring": lambda v, start, end: v[start:end]},
        "influxdata/influxdb": {"cardinality": lambda bucket, **_: listing([len(series)])},
        "influxdata/influxdb/schema": {
            "fieldsAsCols": pivot,
            "measurements": lambda bucket, **_: listing(
                key["_measurement"] for key in keys_of(bucket)),
            "measurementFieldKeys": lambda bucket, measurement, **_: listing(
                key["_field"] for key in keys_of(bucket, measurement)),
            "measurementTagKeys": lambda bucket, measurement, **_: listing(
                ["_start", "_stop", *itertools.chain(*keys_of(bucket, measurement))]),
        },
    },
}
PROFILE: list[Table] = [
    (["_measurement"], [{"_measurement": "profiler/query", "TotalDuration": 9_000_000,
                         "CompileDuration": 500_000, "PlanDuration": 0,
                         "flux/query-plan": 'digraph {\n  "ReadRange2"\n\n  "mean3"\n}'}]),
    (["_measurement"], [{"_measurement": "profiler/operator", "Type": "*influxdb.readFilterSource",
                         "Label": "ReadRange2", "Count": 1, "DurationSum": 6_000_000}]),
]


def show(value: Any) -> str:
    if isinstance(value, Time):
        moment = datetime.fromtimestamp(value // 10**9, timezone.utc)
        return f"{moment:%Y-%m-%dT%H:%M:%S}" + f".{value % 10**9:09}".rstrip("0").rstrip(".") + "Z"
    if isinstance(value, float):
        return f"{value:.15f}".rstrip("0").rstrip(".")
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value).replace("\n", "\r\n")


def lines(*rows: list[Any]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([show(value) for value in row] for row in rows)
    return text.getvalue()


def encode(result: str, tables: Tables) -> Iterator[str]:
    """Tables of one shape share their header, and a blank line ends them."""
    shape = None
    for number, (key, rows) in enumerate(table for table in tables if table[1]):
        types = {name: TYPES[type(value)] for row in rows for name, value in row.items()
                 if value is not None}
        if shape != (key, types):
            yield "\r\n" * (shape is not None) + lines(
                ["#datatype", "string", "long", *types.values()],
                ["#group", False, False, *(name in key for name in types)],
                ["#default", result, "", *("" for _ in types)], ["", "result", "table", *types])
        shape = (key, types)
        yield lines(*(["", "", number, *map(row.get, types)] for row in rows))
    yield "\r\n"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def begin(self, status: int, kind: str) -> None:
        self.send_response(status)
        self.send_header("X-Influxdb-Version", "v2.7.0-stand-in")
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header(*(("Content-Length", "0") if status == 204
                           else ("Transfer-Encoding", "chunked")))
        self.end_headers()

    def send(self, text: str) -> None:
        self.wfile.write(b"%x\r\n%s\r\n" % (len(text.encode()), text.encode()))

    def answer(self, status: int, **members: Any) -> None:
        self.begin(status, "application/json")
        self.send(json.dumps(members))
        self.send("")

    def sleep(self, tables: Tables, duration: int) -> Tables:
        sleepers.add(id(self))
        has_hung_up = select.select([self.connection], [], [], duration / 10**9)[0]
        sleepers.remove(id(self))
        return iter([]) if has_hung_up else tables

    def run(self, request: dict[str, Any]) -> Iterator[str]:
        scope = PRELUDE | {"sleep": self.sleep}
        for option in request.get("extern", {}).get("body", []):
            target, given = option["assignment"], option["assignment"]["init"]
            if "member" in target:
                names = (target["member"][part]["name"] for part in ("object", "property"))
                scope[".".join(names)] = given
            else:
                scope[target["id"]["name"]] = (
                    int(given["value"]) if given["type"] == "IntegerLiteral" else given["value"])
        for name, step in Parser(request["query"]).statements():
            value = step(scope)
            if name is None:
                yield from encode(*(value if isinstance(value, tuple) else ("_result", value)))
            else:
                scope[name] = list(value) if isinstance(value, Iterator) else value
        if "profiler.enabledProfilers" in scope:
            yield from encode("_profiler", iter(PROFILE))

    def query(self, request: dict[str, Any]) -> None:
        parts = self.run(request)
        try:
            first = next(parts, "\r\n")
        except Invalid as fault:
            return self.answer(400, code="invalid", message=(
                f"compilation failed: error @{fault.line}:{fault.column}: {fault}"))
        except (LookupError, ArithmeticError, TypeError, ValueError) as fault:
            return self.answer(400, code="invalid", message=f"runtime error: {fault}")

        self.begin(200, "text/csv")
        try:
            for part in itertools.chain([first], parts):
                self.send(part)
        except (ArithmeticError, ValueError) as fault:
            self.send("\r\n" + lines(["#datatype", "string", "string"], ["#group", True, True],
                                     ["#default", "", ""], ["", "error", "reference"],
                                     ["", f"runtime error: {fault}", ""]))
        return self.send("")

    def analyze(self, request: dict[str, Any]) -> None:
        try:
            Parser(request["query"]).statements()
            self.answer(200, errors=[])
        except Invalid as fault:
            self.answer(200, errors=[{"line": fault.line, "column": fault.column, "character": 0,
                                      "message": str(fault)}])

    def do_POST(self) -> None:
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.headers["Authorization"] != f"Token {TOKEN}":
            self.answer(401, code="unauthorized", message="unauthorized access")
        elif dict(parse_qsl(url.query)).get("org", ORGANIZATION) != ORGANIZATION:
            self.answer(404, code="not found", message="organization not found")
        elif url.path == "/api/v2/write":
            for line in body.splitlines():
                store(line)
            self.begin(204, "application/json")
        elif url.path == "/api/v2/query/analyze":
            self.analyze(json.loads(body))
        else:
            self.query(json.loads(body))


if __name__ == "__main__":
    with ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler) as server:
        print("ready", flush=True)
        server.serve_forever()
