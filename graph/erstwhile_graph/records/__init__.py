"""What queries return. Python, the command line and MCP all give these same records."""
