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
