"""The digest: what changed lately, as markdown."""
