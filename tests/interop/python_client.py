"""Makes the calls on stdin with the official Python client, at a URL or over a binary's stdio."""

import asyncio
import json
import sys
from contextlib import asynccontextmanager

import mcp
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client


@asynccontextmanager
async def connect(target):
    if target.startswith("http"):
        transport = streamable_http_client(target)
    else:
        transport = stdio_client(mcp.StdioServerParameters(command=target, args=["stdio"]))
    if hasattr(mcp, "Client"):
        async with mcp.Client(transport) as client:
            assert client.protocol_version == "2026-07-28", client.protocol_version
            yield client
    else:
        async with transport as (reader, writer, *_), mcp.ClientSession(reader, writer) as session:
            await session.initialize()
            yield session


async def main():
    async with connect(sys.argv[1]) as client:
        tools = [tool.name for tool in (await client.list_tools()).tools]
        results = [await client.call_tool(call["name"], call["arguments"]) for call in json.load(sys.stdin)]
    print(json.dumps({"tools": tools, "results": [it.model_dump(mode="json", by_alias=True) for it in results]}))


asyncio.run(main())
