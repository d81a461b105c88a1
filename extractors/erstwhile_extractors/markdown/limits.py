"""Limits on one note. Each is far above real use, and keeps a generated or hostile file from stalling the rest."""

MAX_NOTE_BYTES = 5_000_000
MAX_NESTING = 100  # lists and quotes
MAX_LINE_CHARACTERS = 20_000
MAX_FRONTMATTER_CHARACTERS = 500_000
MAX_FRONTMATTER_NESTING = 30
MAX_FRONTMATTER_VALUES = 20_000  # with aliases expanded
MAX_YAML_ALIASES = 200
