"""Carries, replaces and erases the log."""
