-- The journal. Everything below `credentials` is an index, derived from it.
CREATE TABLE events (
    stream          TEXT    NOT NULL,
    seq             INTEGER NOT NULL,
    kind            TEXT    NOT NULL,
    actor           TEXT    NOT NULL,
    at              INTEGER NOT NULL,
    format          INTEGER NOT NULL,
    permanent       TEXT    NOT NULL,
    permanent_salt  TEXT    NOT NULL,
    erasable        TEXT,
    erasable_salt   TEXT,
    erasable_digest TEXT    NOT NULL,
    hash            TEXT    NOT NULL,
    PRIMARY KEY (stream, seq)
) STRICT;

CREATE TABLE documents (digest TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;

CREATE TABLE credentials (person TEXT PRIMARY KEY, hash TEXT NOT NULL) STRICT;

CREATE TABLE cases (
    number    INTEGER PRIMARY KEY,
    id        TEXT    NOT NULL UNIQUE,
    -- The stream's length, by which a lost tail is noticed.
    seq       INTEGER NOT NULL,
    state     TEXT    NOT NULL,
    attention TEXT    NOT NULL,
    assignee  TEXT,
    heard     INTEGER NOT NULL,
    resume    INTEGER NOT NULL,
    json      TEXT    NOT NULL
) STRICT;
CREATE INDEX cases_by_time ON cases (heard);
CREATE INDEX open_cases ON cases (heard, state, attention, assignee) WHERE state != 'closed';
CREATE INDEX cases_to_resume ON cases (id) WHERE resume;

-- Its rowid is the case's number.
CREATE VIRTUAL TABLE case_search USING fts5 (text, tokenize = 'trigram');

CREATE TABLE customer_keys (
    key     TEXT NOT NULL,
    case_id TEXT NOT NULL,
    PRIMARY KEY (key, case_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX customer_keys_by_case ON customer_keys (case_id);

CREATE TABLE writes (
    id          TEXT    PRIMARY KEY,
    case_id     TEXT    NOT NULL,
    payment     TEXT    NOT NULL,
    state       TEXT    NOT NULL,
    -- 2 when its outcome is unknown, 1 when it is unsent, 0 when it is finished.
    urgency     INTEGER NOT NULL,
    proposed_at INTEGER NOT NULL,
    due         INTEGER,
    revision    INTEGER NOT NULL,
    json        TEXT    NOT NULL
) STRICT;
CREATE UNIQUE INDEX one_open_write_per_payment ON writes (payment) WHERE urgency > 0;
CREATE INDEX writes_by_case ON writes (case_id);
CREATE INDEX write_log ON writes (urgency, proposed_at);
CREATE INDEX watched_writes ON writes (due) WHERE due IS NOT NULL;
