"""The official Python client, which holds answers to their schemas, talks to the launcher."""

import asyncio
import os

from conftest import CHECKOUT, grainline
from mcp import Client, StdioServerParameters


def test_a_current_client_connects_and_asks(built):
    grainline(built, "index", "--warehouse", "dbt")
    server = StdioServerParameters(
        command=str(CHECKOUT / "grainline"), args=["-C", str(built), "mcp"], env=dict(os.environ)
    )

    async def ask():
        async with Client(server) as client:
            tools = [tool.name for tool in (await client.list_tools()).tools]
            impact, query = await asyncio.gather(
                client.call_tool("impact", {"name": "stg_subscriptions.seats", "json": True}),
                client.call_tool(
                    "query", {"sql": "select email from dim_users", "limit": 1, "json": True}
                ),
            )
            return tools, impact.structured_content, query.structured_content

    tools, impact, query = asyncio.run(asyncio.wait_for(ask(), 120))
    assert tools[0] == "overview"
    assert "board_deck" in [node["name"] for node in impact["affected"]]
    assert query["rows"] == [["[masked]"]]
