"""From files and git to the log, and from the log to claims and facts. Start at `indexer.run_indexer`."""
