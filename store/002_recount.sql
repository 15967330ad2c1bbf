-- The gold rule and the queues differ from those of format 1, so every document is counted again.
-- Batch 0 tells `open_workspace` to do that before anything reads the counts.
INSERT OR IGNORE INTO unsettled (doc, batch) SELECT DISTINCT doc, 0 FROM marks WHERE batch NOT IN staged;


-- Predictions are anchored part by part now.
DELETE FROM readings;

-- Unfinished work on a list, with a row for each of its rows. It is this copy's own, and is never synced.
CREATE TABLE drafts (
    doc TEXT NOT NULL,
    annotator TEXT NOT NULL,
    blind TEXT NOT NULL,   -- the blind pass, or ''
    field TEXT NOT NULL,
    inner_list TEXT NOT NULL,  -- a list inside a row, or ''
    slot INTEGER NOT NULL,     -- the row's id, or -1 for their order
    body TEXT NOT NULL,
    closed_by TEXT,        -- the label that ended it. Undoing that label brings the draft back
    PRIMARY KEY (doc, annotator, blind, field, inner_list, slot)
) WITHOUT ROWID;
CREATE INDEX drafts_closed ON drafts (annotator, closed_by) WHERE closed_by IS NOT NULL;

-- The files that documents were read from, in parts, so that no transaction is long. They are not in the log.
CREATE TABLE originals (
    hash TEXT NOT NULL,
    part INTEGER NOT NULL,
    batch INTEGER NOT NULL REFERENCES batches,
    bytes BLOB NOT NULL,
    PRIMARY KEY (hash, part)
);

-- Which file a text goes with, and where its characters stand in it. A text's latest row counts.
CREATE TABLE attachments (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    batch INTEGER NOT NULL REFERENCES batches,
    doc TEXT NOT NULL,
    edition TEXT NOT NULL,
    hash TEXT NOT NULL,
    kind TEXT NOT NULL,        -- the file's extension
    reader INTEGER NOT NULL,   -- the version that read the file when it was attached
    differs INTEGER NOT NULL,  -- whether that gave another text or layout than the frozen one
    boxes BLOB                 -- MessagePack, deflated
);
CREATE INDEX attachments_doc ON attachments (doc, edition);
CREATE INDEX attachments_hash ON attachments (hash);

-- So that opening a document finds its amendments without reading every mark.
CREATE INDEX marks_amends ON marks (json_extract(body, '$.value')) WHERE instr(body, '"key":"amends"');

-- What the latest labels teach about candidates. `basis` stands for the label, the text and the field behind it.
CREATE TABLE examples (
    doc TEXT NOT NULL,
    type TEXT NOT NULL,
    path TEXT NOT NULL,
    basis TEXT NOT NULL,
    body BLOB NOT NULL,  -- MessagePack
    UNIQUE (doc, path)
);
CREATE INDEX events_stating ON events (field) WHERE kind = 'label' AND instr(body, '"value":');
