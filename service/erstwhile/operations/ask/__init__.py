"""Answers a question in plain words with one short reply, and with no LLM."""
