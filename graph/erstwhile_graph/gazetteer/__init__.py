"""Well-known titles, tools and places, as lists of keys. A semicolon parts things, and a comma the names of one."""
