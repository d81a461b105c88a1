"""A real `serve` process, and the MCP SDK's client for it."""

import asyncio
import json
import os
import sys
from contextlib import AsyncExitStack

import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from erstwhile.frontends.mcp.bounds import BUDGET


def command(notes):
    return [sys.executable, "-m", "erstwhile", "serve", "--vault", str(notes.path)]


class Agent:
    def __init__(self, session, greeting):
        self.session, self.greeting = session, greeting

    async def ask(self, tool, fails=False, **arguments):
        result = await self.session.call_tool(tool, arguments)  # the client checks it against the output schema
        (block,) = result.content
        assert bool(result.is_error) == fails, block.text
        assert len(block.text) <= BUDGET + 1000
        reply = json.loads(block.text)
        assert reply["protocol_version"] == 1
        return reply

    async def settled(self, tool, **arguments):
        for _ in range(600):
            if (reply := await self.ask(tool, **arguments))["index_complete"]:
                return reply
            await asyncio.sleep(0.1)
        pytest.fail(f"never complete: {reply}")


def converse(notes, conversation, servers=1, flags=()):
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
