"""Answers questions from one view of the store. Nothing here writes."""
