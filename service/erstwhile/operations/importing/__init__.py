"""Turns coding agents' transcripts and other memory stores into notes."""
