"""Keeps a vault current: watching its files, and the jobs that run on a schedule."""
