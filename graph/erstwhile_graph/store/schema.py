"""The store's format, as the steps that build it. A released step never changes: a new format is a new step."""

APPLICATION_ID = 0x45525354  # "ERST"

_SCHEMA = """
-- The log.
CREATE TABLE meta (key TEXT PRIMARY KEY, value ANY) STRICT;
CREATE TABLE texts (digest TEXT PRIMARY KEY, zlib BLOB NOT NULL) STRICT;
CREATE TABLE notes (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    private INTEGER NOT NULL,  -- as it is now, which hides its past too
    latest INTEGER NOT NULL    -- revision
) STRICT;
CREATE INDEX private_notes ON notes (id) WHERE private;
CREATE TABLE revisions (
    id INTEGER PRIMARY KEY,
    note INTEGER NOT NULL REFERENCES notes,
    path TEXT NOT NULL,
    digest TEXT REFERENCES texts,
    recorded_at INTEGER NOT NULL,
    modified_at INTEGER,
    conceals INTEGER NOT NULL,
    resumes INTEGER  -- at a change of branch, the transaction time that it goes on from
) STRICT;
CREATE INDEX revisions_by_note ON revisions (note, recorded_at);
CREATE TABLE veils (  -- redactions
    note INTEGER NOT NULL REFERENCES notes,
    line TEXT NOT NULL,
    shown TEXT NOT NULL,
    anchor TEXT NOT NULL,
    through INTEGER NOT NULL,
    PRIMARY KEY (note, line)
) STRICT;
CREATE TABLE tombstones (
    salt TEXT NOT NULL,
    kind TEXT NOT NULL,
    digest TEXT NOT NULL,
    words INTEGER NOT NULL, cue INTEGER NOT NULL,  -- of a phrase: its length, and one byte of its first word's hash
    PRIMARY KEY (salt, kind, digest)
) STRICT, WITHOUT ROWID;

-- The log: what it knows of git.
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

-- The log: an LLM's calls and answers.
CREATE TABLE llm_calls (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    note INTEGER NOT NULL REFERENCES notes,
    revision INTEGER NOT NULL REFERENCES revisions,
    model TEXT NOT NULL,
    outcome TEXT NOT NULL,
    input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL, cost REAL NOT NULL, estimated INTEGER NOT NULL
) STRICT;
CREATE INDEX llm_calls_by_revision ON llm_calls (revision);
CREATE TABLE llm_answers (
    id INTEGER PRIMARY KEY,
    call INTEGER NOT NULL REFERENCES llm_calls,
    key TEXT NOT NULL,  -- the digest of a piece of text
    payload BLOB NOT NULL
) STRICT;
CREATE INDEX llm_answers_by_key ON llm_answers (key);
CREATE INDEX llm_answers_by_call ON llm_answers (call);
CREATE TABLE llm_failures (key TEXT PRIMARY KEY, times INTEGER NOT NULL) STRICT;

-- Neither log nor derived: when each job last ran. Losing it only makes every job due.
CREATE TABLE job_runs (
    job TEXT PRIMARY KEY, at INTEGER NOT NULL, seconds REAL NOT NULL, failed INTEGER NOT NULL
) STRICT;

-- Derived from the log, or from the files as they are.
CREATE TABLE files (path TEXT PRIMARY KEY, signature TEXT NOT NULL) STRICT;
CREATE TABLE progress (note INTEGER PRIMARY KEY, revision INTEGER NOT NULL, prose_pending INTEGER NOT NULL) STRICT;
CREATE INDEX notes_with_unread_prose ON progress (prose_pending) WHERE prose_pending > 0;
CREATE TABLE problems (
    note INTEGER,  -- NULL for a file that could not be recorded
    path TEXT NOT NULL, line INTEGER NOT NULL, kind TEXT NOT NULL, message TEXT NOT NULL, remedy TEXT NOT NULL
) STRICT;
CREATE INDEX problems_by_note ON problems (note);
CREATE TABLE claims (
    row INTEGER PRIMARY KEY AUTOINCREMENT,
    note INTEGER NOT NULL,
    known_from INTEGER NOT NULL, known_to INTEGER NOT NULL, scope TEXT NOT NULL, private INTEGER NOT NULL,
    first_line INTEGER NOT NULL, last_line INTEGER NOT NULL,
    payload BLOB NOT NULL,
    speaks INTEGER,  -- its reference time
    id TEXT NOT NULL,
    predicate TEXT NOT NULL,
    subject TEXT NOT NULL, object TEXT NOT NULL, qualifier TEXT NOT NULL, page TEXT NOT NULL  -- keys of names
) STRICT;
CREATE INDEX claims_by_note ON claims (note);
CREATE INDEX claims_by_id ON claims (id);
CREATE INDEX claims_by_subject ON claims (subject, predicate);
CREATE INDEX claims_by_object ON claims (object, predicate);
CREATE INDEX claims_by_page ON claims (page);
CREATE INDEX claims_by_qualifier ON claims (qualifier) WHERE qualifier != '';
CREATE INDEX claims_by_speaks ON claims (speaks) WHERE speaks IS NOT NULL;
CREATE INDEX private_claims ON claims (note) WHERE private;
-- Decisions are lines of a note, so the log holds them; as claims, they alone have no scope.
CREATE INDEX claims_of_decisions ON claims (note) WHERE scope = '';
CREATE TABLE excerpts (
    row INTEGER PRIMARY KEY AUTOINCREMENT,
    note INTEGER NOT NULL,
    known_from INTEGER NOT NULL, known_to INTEGER NOT NULL, scope TEXT NOT NULL, private INTEGER NOT NULL,
    first_line INTEGER NOT NULL, last_line INTEGER NOT NULL,
    payload BLOB NOT NULL,
    speaks INTEGER
) STRICT;
CREATE INDEX excerpts_by_note ON excerpts (note);
CREATE VIRTUAL TABLE excerpt_words USING fts5 (words, content='', contentless_delete=1);
CREATE TABLE shifts (
    note INTEGER NOT NULL,
    kind TEXT NOT NULL, at INTEGER NOT NULL, first_line INTEGER NOT NULL, last_line INTEGER NOT NULL,
    distance INTEGER NOT NULL
) STRICT;
CREATE INDEX shifts_by_note ON shifts (note, at);
CREATE TABLE resolutions (
    private INTEGER NOT NULL,  -- whether private notes were in view
    entity TEXT NOT NULL,
    disagrees INTEGER NOT NULL,
    payload BLOB NOT NULL,
    PRIMARY KEY (private, entity)
) STRICT;
CREATE TABLE touched (key TEXT NOT NULL, reach TEXT NOT NULL, PRIMARY KEY (key, reach)) STRICT, WITHOUT ROWID;
CREATE TABLE parses (
    key BLOB PRIMARY KEY,  -- a digest of the window
    payload BLOB NOT NULL  -- what the model found, without the words
) STRICT, WITHOUT ROWID;
CREATE TABLE job_results (
    job TEXT NOT NULL,
    private INTEGER NOT NULL,  -- whether private notes were in view
    newest_note INTEGER NOT NULL, newest_revision INTEGER NOT NULL, hidden TEXT NOT NULL,  -- the log, as the job saw it
    summary TEXT NOT NULL,
    findings BLOB,  -- keys and rows, never a quote
    PRIMARY KEY (job, private)
) STRICT;

-- Derived: how far the LLM has got.
CREATE TABLE llm_queue (
    note INTEGER PRIMARY KEY, revision INTEGER NOT NULL, pieces INTEGER NOT NULL, chunks INTEGER NOT NULL
) STRICT;
CREATE TABLE llm_unread (mark INTEGER PRIMARY KEY AUTOINCREMENT, note INTEGER NOT NULL UNIQUE) STRICT;
CREATE TABLE llm_tallies (note INTEGER PRIMARY KEY, kept INTEGER NOT NULL, dropped TEXT NOT NULL) STRICT;

-- Derived: the search index.
CREATE TABLE blocks (
    row INTEGER PRIMARY KEY AUTOINCREMENT,
    note INTEGER NOT NULL,
    known_from INTEGER NOT NULL, known_to INTEGER NOT NULL, scope TEXT NOT NULL, private INTEGER NOT NULL,
    place INTEGER NOT NULL, first_line INTEGER NOT NULL, last_line INTEGER NOT NULL,
    starts INTEGER, ends INTEGER, date TEXT,
    session TEXT NOT NULL,
    kind TEXT NOT NULL,
    digest BLOB NOT NULL,  -- of what its vector is made from
    context TEXT NOT NULL,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX blocks_by_place ON blocks (note, place);
CREATE INDEX blocks_by_session ON blocks (session) WHERE session != '';
CREATE VIRTUAL TABLE public_terms USING fts5 (
    own, context, content='', contentless_delete=1, tokenize="ascii tokenchars '+#'"
);
CREATE VIRTUAL TABLE private_terms USING fts5 (
    own, context, content='', contentless_delete=1, tokenize="ascii tokenchars '+#'"
);
CREATE VIRTUAL TABLE past_terms USING fts5 (
    own, context, content='', contentless_delete=1, tokenize="ascii tokenchars '+#'"
);
CREATE TABLE shelf_sizes (shelf TEXT PRIMARY KEY, blocks INTEGER NOT NULL) STRICT;
CREATE TABLE facets (
    note INTEGER NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL,
    known_from INTEGER NOT NULL, known_to INTEGER NOT NULL
) STRICT;
CREATE INDEX facets_by_note ON facets (note);
CREATE INDEX facets_by_value ON facets (name, value, known_to, known_from, note);
CREATE TABLE block_progress (note INTEGER PRIMARY KEY, revision INTEGER NOT NULL, lacks_past INTEGER NOT NULL) STRICT;
CREATE INDEX notes_without_past ON block_progress (note) WHERE lacks_past;
CREATE TABLE vectors (note INTEGER NOT NULL, digest BLOB NOT NULL, vector BLOB NOT NULL, UNIQUE (note, digest)) STRICT;
CREATE TABLE vector_progress (
    model TEXT PRIMARY KEY,
    epoch INTEGER NOT NULL,  -- changes when the rows of `blocks` are made anew
    through INTEGER NOT NULL  -- the last row of `blocks` that was looked at
) STRICT;

-- Derived: the contradictions in `resolutions`, each once, so that a page of them costs no more than it shows.
CREATE TABLE disputes (
    private INTEGER NOT NULL, entity TEXT NOT NULL, place INTEGER NOT NULL,
    kind TEXT NOT NULL, opens_at INTEGER NOT NULL,
    PRIMARY KEY (private, entity, place)
) STRICT, WITHOUT ROWID;
CREATE INDEX disputes_by_opening ON disputes (private, opens_at);
CREATE TABLE dispute_counts (
    private INTEGER NOT NULL, kind TEXT NOT NULL, disputes INTEGER NOT NULL, PRIMARY KEY (private, kind)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER dispute_added AFTER INSERT ON disputes BEGIN
    INSERT INTO dispute_counts VALUES (new.private, new.kind, 1) ON CONFLICT DO UPDATE SET disputes = disputes + 1;
END;
CREATE TRIGGER dispute_removed AFTER DELETE ON disputes BEGIN
    UPDATE dispute_counts SET disputes = disputes - 1 WHERE private = old.private AND kind = old.kind;
END;

-- Derived, and empty unless the store has a Neo4j mirror.
CREATE TABLE mirror_cursor (run TEXT NOT NULL, complete INTEGER NOT NULL) STRICT;
CREATE TABLE mirror_queue (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, key TEXT NOT NULL, UNIQUE (kind, key)
) STRICT;
CREATE TABLE mirror_pasts (entity TEXT PRIMARY KEY, payload BLOB NOT NULL) STRICT;
"""

_MASKS = """
-- A note with a secret is derived twice. Its rows as written are private, and agents get the masked ones instead.
ALTER TABLE claims ADD COLUMN masked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE excerpts ADD COLUMN masked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE blocks ADD COLUMN masked INTEGER NOT NULL DEFAULT 0;

-- Agents see nothing that an earlier format derived, until the next indexing has read every file again.
UPDATE claims SET private = 1;
UPDATE excerpts SET private = 1;
UPDATE blocks SET private = 1;
UPDATE notes SET private = private | 2;
INSERT OR IGNORE INTO touched SELECT '', 'everything' FROM notes LIMIT 1;
DELETE FROM files;
DELETE FROM meta WHERE key = 'derived_by';
"""

_DATES = "CREATE INDEX blocks_by_date ON blocks (ends) WHERE ends IS NOT NULL;"

# Each step, by the format that it leads to. None before 4 was released.
MIGRATIONS = {4: _SCHEMA, 5: _MASKS, 6: _DATES}
FORMAT = max(MIGRATIONS)
