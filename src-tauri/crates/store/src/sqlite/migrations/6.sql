-- From here on the file may hold records of format 5, in which a payment has an account.

-- These columns may now hold packed cells. No stored row changes, so the declarations are edited
-- in place, which is SQLite's way to loosen a constraint without copying the table.
PRAGMA writable_schema = ON;
UPDATE sqlite_schema SET sql = replace(replace(replace(replace(replace(replace(sql,
    'permanent       TEXT', 'permanent       ANY'),
    'permanent_salt  TEXT', 'permanent_salt  ANY'),
    'erasable        TEXT', 'erasable        ANY'),
    'erasable_salt   TEXT', 'erasable_salt   ANY'),
    'erasable_digest TEXT', 'erasable_digest ANY'),
    'hash            TEXT', 'hash            ANY')
WHERE type = 'table' AND name = 'events';
UPDATE sqlite_schema SET sql = replace(sql, 'summary TEXT', 'summary ANY')
WHERE type = 'table' AND name = 'cases';
PRAGMA writable_schema = RESET;

-- Other connections read the declarations again only after an ordinary change to the schema.
CREATE TABLE changed (anything ANY) STRICT;
DROP TABLE changed;
