"""Adds or replaces one section of a note."""
