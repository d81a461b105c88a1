"""Finds dates in text, and works out which days they mean."""
