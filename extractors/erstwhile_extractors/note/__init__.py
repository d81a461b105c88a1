"""One parsed note: its name, date, kind, outline, scope and visibility."""
