"""Adds the server to the configuration of an MCP client."""
