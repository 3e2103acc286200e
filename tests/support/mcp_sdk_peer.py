"""An MCP server made with the official SDK, 1.x or 2.x. Arguments: a transport, and a port."""

import importlib
import importlib.metadata
import os
import sys
from typing import Annotated, Any

IS_OLD = importlib.metadata.version("mcp").startswith("1.")
sdk: Any = importlib.import_module("mcp.server.fastmcp" if IS_OLD else "mcp.server.mcpserver")
Field: Any = importlib.import_module("pydantic").Field
anyio: Any = importlib.import_module("anyio")

transport = sys.argv[1]
web = {} if transport == "stdio" else {"port": int(sys.argv[2]),
                                       "json_response": transport == "json"}
server = sdk.FastMCP("peer", **web) if IS_OLD else sdk.MCPServer("peer")


def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b


def greet(region: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Region"})]) -> str:
    return f"Hello, {region}"


def variable(name: str) -> str:
    return os.environ.get(name, "unset")


def fail() -> str:
    raise sdk_errors.ToolError("the printer is on fire")


def picture() -> Any:
    return sdk.Image(data=b"not really", format="png")


async def hang() -> str:
    await anyio.sleep(300)
    return "late"


sdk_errors: Any = importlib.import_module(sdk.__name__ + ".exceptions")
for function in add, greet, variable, fail, picture, hang:
    server.tool()(function)

server.run("streamable-http" if web else "stdio", **({} if IS_OLD else web))
