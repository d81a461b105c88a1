"""From files to facts: scan, record in the log, derive, resolve. Only this package writes to the store."""
