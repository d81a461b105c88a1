"""Drafts the line that records a decision, and tries it against a view before anything is written."""
