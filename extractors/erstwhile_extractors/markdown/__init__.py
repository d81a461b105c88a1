"""Reads markdown and its dialects into blocks that remember their lines."""
