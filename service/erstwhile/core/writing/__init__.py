"""How Erstwhile's own text gets into a vault."""
