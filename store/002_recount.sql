-- The gold rule and the queues differ from those of format 1, so every document is counted again.
-- Batch 0 tells `open_workspace` to do that before anything reads the counts.
INSERT OR IGNORE INTO unsettled (doc, batch) SELECT DISTINCT doc, 0 FROM marks WHERE batch NOT IN staged;


-- Predictions are anchored part by part now.
DELETE FROM readings;
