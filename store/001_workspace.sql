-- The log is six tables that only grow. Everything under "Derived" can be rebuilt from them.

-- A large write is staged in many short transactions and published in one.
-- Batch 0 holds the writes that needed only one transaction.
CREATE TABLE batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL,
    published INTEGER NOT NULL DEFAULT 0
);
INSERT INTO batches (id, source, published) VALUES (0, 'direct', 1);
CREATE INDEX batches_staged ON batches (id) WHERE NOT published;
CREATE VIEW staged AS SELECT id FROM batches WHERE NOT published;

-- Holds a document's id only within the transaction that purges it.
CREATE TABLE purging (doc TEXT PRIMARY KEY);

CREATE TABLE texts (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    batch INTEGER NOT NULL REFERENCES batches,
    id TEXT NOT NULL UNIQUE,
    doc TEXT NOT NULL,
    hash TEXT NOT NULL,
    layout TEXT NOT NULL,  -- JSON: clauses and pages
    body TEXT NOT NULL
);
CREATE INDEX texts_doc ON texts (doc);

CREATE TABLE marks (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    batch INTEGER NOT NULL REFERENCES batches,
    id TEXT NOT NULL UNIQUE,
    doc TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX marks_doc ON marks (doc);

CREATE TABLE events (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    batch INTEGER NOT NULL REFERENCES batches,
    id TEXT NOT NULL UNIQUE,
    doc TEXT NOT NULL,
    field TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('label', 'flag', 'undo')),
    decider TEXT,  -- who can undo it: NULL for imports, carried labels and undos
    rule TEXT,
    body TEXT NOT NULL
);
CREATE INDEX events_doc ON events (doc);
CREATE INDEX events_batch ON events (batch);
CREATE INDEX events_undos ON events (seq) WHERE kind = 'undo';
CREATE INDEX events_decider ON events (decider) WHERE decider IS NOT NULL;
CREATE INDEX events_rule ON events (rule) WHERE rule IS NOT NULL;

-- One run's answers for one document, as its file gave them.
CREATE TABLE predictions (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    batch INTEGER NOT NULL REFERENCES batches,
    id TEXT NOT NULL UNIQUE,
    doc TEXT NOT NULL,
    run TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX predictions_doc ON predictions (doc);

-- Whatever concerns the whole workspace: schema and guideline versions, runs, releases, samples.
CREATE TABLE records (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    batch INTEGER NOT NULL REFERENCES batches,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    annotator TEXT NOT NULL,
    time TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX records_kind ON records (kind);

-- A release stores only the documents that differ from its parent's.
CREATE TABLE release_rows (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    batch INTEGER NOT NULL REFERENCES batches,
    id TEXT NOT NULL UNIQUE,
    doc TEXT NOT NULL,
    release TEXT NOT NULL,
    digest TEXT,  -- NULL: the parent had the document and this release does not
    body TEXT     -- NULL with a digest: purged
);
CREATE INDEX release_rows_doc ON release_rows (doc, release, digest, batch);
CREATE INDEX release_rows_purged ON release_rows (doc) WHERE digest IS NOT NULL AND body IS NULL;

-- What a purge left of a release's row: its values. It is this copy's own, and is never synced.
CREATE TABLE remnants (seq INTEGER PRIMARY KEY REFERENCES release_rows, doc TEXT NOT NULL, body TEXT NOT NULL);

CREATE TRIGGER remnants_never_change BEFORE UPDATE ON remnants
BEGIN SELECT RAISE(ABORT, 'history is never rewritten'); END;
CREATE TRIGGER remnants_never_go BEFORE DELETE ON remnants WHEN OLD.doc NOT IN purging
BEGIN SELECT RAISE(ABORT, 'history is never rewritten'); END;
CREATE TRIGGER texts_never_change BEFORE UPDATE ON texts
BEGIN SELECT RAISE(ABORT, 'history is never rewritten'); END;
CREATE TRIGGER texts_never_go BEFORE DELETE ON texts WHEN OLD.batch NOT IN staged AND OLD.doc NOT IN purging
BEGIN SELECT RAISE(ABORT, 'history is never rewritten'); END;
CREATE TRIGGER marks_never_change BEFORE UPDATE ON marks
BEGIN SELECT RAISE(ABORT, 'history is never rewritten'); END;
CREATE TRIGGER marks_never_go BEFORE DELETE ON marks WHEN OLD.batch NOT IN staged AND OLD.doc NOT IN purging
BEGIN SELECT RAISE(ABORT, 'history is never rewritten'); END;
CREATE TRIGGER events_never_change BEFORE UPDATE ON events
BEGIN SELECT RAISE(ABORT, 'history is never rewritten'); END;
CREATE TRIGGER events_never_go BEFORE DELETE ON events WHEN OLD.batch NOT IN staged AND OLD.doc NOT IN purging
BEGIN SELECT RAISE(ABORT, 'history is never rewritten'); END;
CREATE TRIGGER predictions_never_change BEFORE UPDATE ON predictions
BEGIN SELECT RAISE(ABORT, 'history is never rewritten'); END;
CREATE TRIGGER predictions_never_go BEFORE DELETE ON predictions WHEN OLD.batch NOT IN staged AND OLD.doc NOT IN purging
BEGIN SELECT RAISE(ABORT, 'history is never rewritten'); END;
CREATE TRIGGER records_never_change BEFORE UPDATE ON records
BEGIN SELECT RAISE(ABORT, 'history is never rewritten'); END;
CREATE TRIGGER records_never_go BEFORE DELETE ON records WHEN OLD.batch NOT IN staged
BEGIN SELECT RAISE(ABORT, 'history is never rewritten'); END;
CREATE TRIGGER release_rows_never_change BEFORE UPDATE ON release_rows WHEN OLD.doc NOT IN purging
BEGIN SELECT RAISE(ABORT, 'history is never rewritten'); END;
CREATE TRIGGER release_rows_never_go BEFORE DELETE ON release_rows WHEN OLD.batch NOT IN staged AND OLD.doc NOT IN purging
BEGIN SELECT RAISE(ABORT, 'history is never rewritten'); END;
CREATE TRIGGER batches_stay_published BEFORE UPDATE ON batches WHEN OLD.published
BEGIN SELECT RAISE(ABORT, 'history is never rewritten'); END;

-- Derived

-- Documents whose derived rows lag behind the log.
CREATE TABLE unsettled (
    doc TEXT NOT NULL,
    batch INTEGER NOT NULL,
    PRIMARY KEY (doc, batch)
) WITHOUT ROWID;

CREATE TABLE documents (
    id TEXT PRIMARY KEY,
    type TEXT,
    file TEXT,
    scope TEXT NOT NULL,  -- text, textless, untyped or excluded
    settled INTEGER NOT NULL,
    blocked INTEGER NOT NULL,
    cells INTEGER NOT NULL,
    badges TEXT NOT NULL  -- tags, assignees and "held-out", for filtering
) WITHOUT ROWID;

-- Each document's share of the counts, and their sums, so that no screen counts a million cells.
CREATE TABLE document_tallies (doc TEXT PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE tallies (key TEXT PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE queued (
    queue TEXT NOT NULL,
    doc TEXT NOT NULL,
    fields TEXT NOT NULL,
    PRIMARY KEY (queue, doc)
) WITHOUT ROWID;
CREATE INDEX queued_doc ON queued (doc);

-- Predictions as read and anchored. `basis` stands for the text, the fields and the runs behind them.
CREATE TABLE readings (doc TEXT PRIMARY KEY, basis TEXT NOT NULL, body TEXT NOT NULL);

CREATE VIRTUAL TABLE texts_fts USING fts5 (
    body, content = 'texts', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2'
);
CREATE TRIGGER texts_indexed AFTER INSERT ON texts
BEGIN INSERT INTO texts_fts (rowid, body) VALUES (NEW.seq, NEW.body); END;
CREATE TRIGGER texts_unindexed AFTER DELETE ON texts
BEGIN INSERT INTO texts_fts (texts_fts, rowid, body) VALUES ('delete', OLD.seq, OLD.body); END;

-- The characters of each text that the index of words cannot find, so that a search for one reads few texts.
CREATE TABLE text_signs (seq INTEGER PRIMARY KEY, signs TEXT NOT NULL);
CREATE TRIGGER texts_unsigned AFTER DELETE ON texts
BEGIN DELETE FROM text_signs WHERE seq = OLD.seq; END;

-- This copy's own state, which is never synced: where each annotator left off, what was sent where.
CREATE TABLE local (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
