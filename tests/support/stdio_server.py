"""A real `serve` process, and the MCP SDK's client for it."""

import asyncio
import json
import os
import sys
from contextlib import AsyncExitStack

import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from erstwhile.frontends.api.table import OPERATIONS
from erstwhile.frontends.mcp.bounds import MOST_TOKENS
from erstwhile.frontends.mcp.tools import TOOLS


def command(notes):
    return [sys.executable, "-m", "erstwhile", "serve", "--vault", str(notes.path)]


class Agent:
    def __init__(self, session, greeting):
        self.session, self.greeting = session, greeting

    async def text(self, tool, fails=False, **arguments):
        """The reply as a model reads it."""
        result = await self.session.call_tool(tool, arguments)
        (block,) = result.content
        assert bool(result.is_error) == fails, block.text
        assert len(block.text) <= 4 * MOST_TOKENS
        return block.text

    async def brief(self, tool, **arguments):
        return json.loads(await self.text(tool, **arguments))

    async def ask(self, tool, fails=False, **arguments):
        """The reply with every field, of a tool that can give that."""
        has_detail = tool in TOOLS and not (OPERATIONS[tool].writes or TOOLS[tool].is_text)
        return json.loads(await self.text(tool, fails, **({"detail": True} if has_detail else {}) | arguments))

    async def settled(self, tool, **arguments):
        for _ in range(600):
            if (reply := await self.ask(tool, **arguments)).get("index_complete", True):
                return reply
            await asyncio.sleep(0.1)
        pytest.fail(f"never complete: {reply}")


def converse(notes, conversation, servers=1, flags=("--surface", "full")):
    async def run():
        async with AsyncExitStack() as stack:
            agents = []
            for _ in range(servers):
                program, *arguments = *command(notes), *flags
                streams = await stack.enter_async_context(
                    stdio_client(
                        StdioServerParameters(command=program, args=arguments, env=dict(os.environ)),
                        errlog=sys.__stderr__,
                    )
                )
                session = await stack.enter_async_context(ClientSession(*streams))
                agents.append(Agent(session, await session.initialize()))
            await conversation(*agents)

    asyncio.run(run())
