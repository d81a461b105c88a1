"""What the command line and MCP share: the table of operations, and their replies."""
