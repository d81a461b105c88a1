"""Reads the notes that Erstwhile itself writes: decisions, remembered facts, conversations and checkpoints."""
