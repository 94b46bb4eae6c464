-- Stripe's objects as JSON, beside the fields that lists and searches filter on.
CREATE TABLE objects (
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    created INTEGER NOT NULL,
    customer TEXT,
    payment_intent TEXT,
    charge TEXT,
    email TEXT, -- lowercase
    last4 TEXT,
    body TEXT NOT NULL,
    PRIMARY KEY (kind, id)
) STRICT;
CREATE INDEX by_time ON objects (kind, created, id);
CREATE INDEX by_customer ON objects (customer, kind, created, id) WHERE customer IS NOT NULL;
CREATE INDEX by_intent ON objects (payment_intent, kind, created, id) WHERE payment_intent IS NOT NULL;
CREATE INDEX by_charge ON objects (charge, kind, created, id) WHERE charge IS NOT NULL;
CREATE INDEX by_email ON objects (email, kind, created, id) WHERE email IS NOT NULL;
CREATE INDEX by_card ON objects (last4, kind, created, id) WHERE last4 IS NOT NULL;

-- Idempotency keys. One with no status is in flight until `expires`, in case its process dies.
CREATE TABLE keys (
    key TEXT PRIMARY KEY,
    request TEXT NOT NULL,
    expires INTEGER NOT NULL,
    status INTEGER,
    body TEXT
) STRICT;
CREATE INDEX by_expiry ON keys (expires);

CREATE TABLE voids (payment TEXT PRIMARY KEY) STRICT;

-- A fault with no count lasts until it is healed.
CREATE TABLE faults (place INTEGER PRIMARY KEY, fault TEXT NOT NULL, remaining INTEGER) STRICT;

CREATE TABLE clock (ahead_ms INTEGER NOT NULL) STRICT;
INSERT INTO clock VALUES (0);
