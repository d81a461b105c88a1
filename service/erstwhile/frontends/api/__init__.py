"""What MCP and `--json` share: the replies, and what each parameter means."""
