"""Reads English sentences. The vocabulary is data, in `cues`, `lexicon` and `posts`; the rest is the engine."""
