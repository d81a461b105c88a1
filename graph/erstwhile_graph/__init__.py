"""Time, claims, the resolver, the SQLite store and queries. Internal: programs use `erstwhile`."""
