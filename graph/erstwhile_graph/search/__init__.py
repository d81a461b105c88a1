"""How text becomes terms, and how blocks are scored and ordered. No SQL and no clock."""
