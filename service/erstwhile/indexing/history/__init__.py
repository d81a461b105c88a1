"""Takes a vault's git history into the log."""
