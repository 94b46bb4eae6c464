ALTER TABLE cases ADD COLUMN opened INTEGER NOT NULL DEFAULT 0;
UPDATE cases SET opened = coalesce((SELECT at FROM events WHERE stream = cases.id AND seq = 1), 0);
CREATE INDEX cases_by_opening ON cases (opened, id);

-- Null until the case next changes; until then its summary is made from its journal.
ALTER TABLE cases ADD COLUMN summary TEXT;

CREATE TABLE sources (key TEXT PRIMARY KEY, case_id TEXT NOT NULL) STRICT, WITHOUT ROWID;
