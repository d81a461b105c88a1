"""A real `serve --http` process on a free port, and the MCP SDK's client for it."""

import os
import subprocess
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass

import httpx2
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

from stdio_server import Agent, command


@dataclass
class Running:
    process: subprocess.Popen
    announced: str

    @property
    def base(self):
        return f"http://127.0.0.1:{self.announced.rpartition(':')[2].partition('/')[0]}"

    def request(self, method, path, **more):
        return httpx2.request(method, self.base + path, trust_env=False, timeout=60, **more)

    @asynccontextmanager
    async def agent(self, token):
        headers = {"Authorization": f"Bearer {token}"}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as client,
            streamable_http_client(f"{self.base}/mcp", http_client=client) as streams,
            ClientSession(*streams) as session,
        ):
            yield Agent(session, await session.initialize())


@contextmanager
def serving(notes, *flags, **variables):
    arguments = [*command(notes), "--http", "--port", "0", *flags]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, env=os.environ | variables) as process:
        try:
            announced = process.stderr.readline().strip()
            assert announced.endswith("/mcp"), announced
            yield Running(process, announced)
        finally:
            process.kill()
