"""Answers a question from the notes with an LLM."""
