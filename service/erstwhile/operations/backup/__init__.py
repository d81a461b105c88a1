"""Backs up, carries, replaces and erases the log."""
