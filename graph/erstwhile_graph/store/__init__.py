"""The SQLite store: a log that cannot be made again, and tables that are derived from it."""
