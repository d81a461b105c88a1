TABLES = """
-- The log.
ALTER TABLE revisions ADD COLUMN resumes INTEGER;  -- at a change of branch, the recorded time that it goes on from
CREATE TABLE commits (
    id INTEGER PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    author TEXT NOT NULL,
    recorded_at INTEGER NOT NULL,
    dropped_at INTEGER  -- when a rewritten history was seen to lack it
) STRICT;
CREATE TABLE commit_edits (
    id INTEGER PRIMARY KEY,
    note INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
    commit_id INTEGER NOT NULL REFERENCES commits,
    at INTEGER NOT NULL,
    lines BLOB NOT NULL  -- a checksum of each line that the commit added
) STRICT;
CREATE INDEX commit_edits_by_note ON commit_edits (note, at);
CREATE TABLE branches (
    name TEXT PRIMARY KEY,  -- its digest
    tip TEXT NOT NULL,
    left_at INTEGER NOT NULL
) STRICT;

-- Derived from the log.
CREATE TABLE parses (
    key BLOB PRIMARY KEY,  -- a digest of the sentence
    payload BLOB NOT NULL  -- tags or a tree, without the words
) STRICT, WITHOUT ROWID;
"""
