"""An MCP server on stdio that misbehaves as its argument says, which the SDK's will not."""

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

manner = sys.argv[1]
with Path("started").open("a") as started:
    print(os.getpid(), file=started)
print("A greeting that is not JSON", flush=True)


def send(**message: Any) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def list_tools(cursor: str | None) -> dict[str, Any]:
    if cursor is None:
        return {"tools": [{"name": "pid"}, {"name": "a.b"}], "nextCursor": "more"}
    return {"tools": [{"name": name} for name in ("a_b", "x" * 80, "crash", "stall")]}


def call_tool(name: str, state: str | None) -> dict[str, Any]:
    if manner == "stateless" and state is None:
        needs = {} if name == "pid" else {"name": {"method": "elicitation/create"}}
        return {"resultType": "input_required", "requestState": "é 1", "inputRequests": needs}
    if manner == "stateless":
        return {"content": [], "structuredContent": {"state": state}}
    if name == "crash":
        sys.exit(f"cannot use {os.environ.get('KEY')}")
    if name == "stall":
        Path("stalled").touch()
        Path("told").write_text(input())
        time.sleep(300)
    send(id="p", method="ping")
    assert json.loads(input()) == {"jsonrpc": "2.0", "id": "p", "result": {}}
    return {"content": [{"type": "text", "text": str(os.getpid()) if name == "pid" else name}]}


if manner == "hung":
    time.sleep(300)
for line in sys.stdin:
    message = json.loads(line)
    method, params = message["method"], message["params"]
    if method == "server/discover" and manner == "fragile":
        sys.exit("unknown method")
    elif method == "server/discover" and manner == "stateless":
        send(id=message["id"],
             result={"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}})
    elif method == "server/discover" and manner != "silent":
        send(id=message["id"], error={"code": -32601, "message": "unknown method"})
    elif method == "initialize":
        send(id=message["id"],
             result={"protocolVersion": "2024-11-05", "capabilities": {"tools": {}}})
    elif method == "tools/list":
        send(id=message["id"], result=list_tools(params.get("cursor")))
    elif method == "tools/call":
        send(id=message["id"], result=call_tool(params["name"], params.get("requestState")))
