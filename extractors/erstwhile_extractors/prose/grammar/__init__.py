"""Sentences, tokens and phrases: the form of a text, before any cue is tried."""
