"""Reads English sentences. `extractor` is the way in, and a new verb is a line of `vocabulary.cues`."""
