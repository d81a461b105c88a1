"""Builds the prompts for an LLM, and checks its replies and turns them into claims. Nothing here makes a call."""
