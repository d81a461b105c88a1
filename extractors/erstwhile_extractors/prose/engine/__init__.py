"""Matches the cues against a clause: its subject, its verb, and the names, posts and attributes that it takes."""
