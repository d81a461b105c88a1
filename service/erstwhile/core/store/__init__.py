"""The store as a file: where it lies, and its backups."""
