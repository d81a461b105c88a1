TABLES = """
-- Neither log nor derived: when each job last ran. Losing it only makes every job due.
CREATE TABLE job_runs (
    job TEXT PRIMARY KEY, at INTEGER NOT NULL, seconds REAL NOT NULL, failed INTEGER NOT NULL
) STRICT;

-- Derived.
CREATE TABLE job_results (
    job TEXT NOT NULL,
    private INTEGER NOT NULL,  -- whether private notes were in view
    newest_note INTEGER NOT NULL, newest_revision INTEGER NOT NULL, hidden TEXT NOT NULL,  -- the log, as the job saw it
    summary TEXT NOT NULL,
    findings BLOB,  -- keys and rows, never a quote
    PRIMARY KEY (job, private)
) STRICT;
"""
