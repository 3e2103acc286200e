"""Calls a server with the official SDK's client, of either line, and prints what it got as JSON.

Usage: python mcp_sdk_caller.py CALLS COMMAND..., where CALLS is JSON: [[name, arguments], ...]
"""

import asyncio
import contextlib
import json
import os
import sys
from typing import Any

import mcp
from mcp.client.stdio import stdio_client


async def connect(stack: contextlib.AsyncExitStack, command: list[str]) -> tuple[Any, str]:
    server = mcp.StdioServerParameters(command=command[0], args=command[1:], env=dict(os.environ))
    if hasattr(mcp, "Client"):
        client = await stack.enter_async_context(mcp.Client(server))
        return client, client.protocol_version

    streams = await stack.enter_async_context(stdio_client(server))
    session = await stack.enter_async_context(mcp.ClientSession(*streams))
    return session, (await session.initialize()).protocolVersion


async def main(calls: str, *command: str) -> None:
    async with contextlib.AsyncExitStack() as stack:
        client, version = await connect(stack, list(command))
        tools = (await client.list_tools()).tools
        results = [await client.call_tool(*call) for call in json.loads(calls)]

    print(json.dumps({"version": version, "tools": [tool.name for tool in tools],
                      "results": [result.model_dump(by_alias=True) for result in results]}))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
