CREATE TABLE settings (name TEXT PRIMARY KEY, value INTEGER NOT NULL);
INSERT INTO settings VALUES ('merchant', random() & 0xFFFFFFFFFFFF), ('most_rows', 10000);

CREATE TABLE payments (id TEXT PRIMARY KEY, body TEXT NOT NULL);
-- The ids of orders, captured holds, refunds and disputes.
CREATE TABLE names (id TEXT NOT NULL, payment TEXT NOT NULL, PRIMARY KEY (id, payment));
CREATE TABLE subscriptions (id TEXT PRIMARY KEY, body TEXT NOT NULL);

-- What the search lists.
CREATE TABLE listed (
    payment TEXT NOT NULL,
    at INTEGER NOT NULL,
    code TEXT NOT NULL,
    moves_money INTEGER NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX listed_by_time ON listed (at);
CREATE INDEX listed_by_payment ON listed (payment);

-- `made` is null while the first request is in flight.
CREATE TABLE keys (key TEXT, path TEXT, made TEXT, busy_until INTEGER, PRIMARY KEY (key, path));
-- Voids and cancellations that a request made.
CREATE TABLE changes (kind TEXT NOT NULL, subject TEXT NOT NULL);
CREATE TABLE faults (place INTEGER PRIMARY KEY, fault TEXT NOT NULL, remaining INTEGER);
