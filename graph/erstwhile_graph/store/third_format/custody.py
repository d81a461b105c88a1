TABLES = """
-- The log.
CREATE TABLE tombstones (
    salt TEXT NOT NULL,
    kind TEXT NOT NULL,
    digest TEXT NOT NULL,
    words INTEGER NOT NULL, cue INTEGER NOT NULL,  -- of a phrase: its length, and one byte of its first word's hash
    PRIMARY KEY (salt, kind, digest)
) STRICT, WITHOUT ROWID;
"""
