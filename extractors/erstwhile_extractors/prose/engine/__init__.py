"""Matches the cues against a clause: its subject, its verb, what the verb takes, and what follows."""
