-- The rows of payments exports. Stripe's objects are made from them when they are asked for, and
-- one that a write has changed is in `objects`. Times are Unix seconds.
CREATE TABLE imported (
    id TEXT NOT NULL UNIQUE,
    created INTEGER NOT NULL,
    amount INTEGER NOT NULL,
    currency TEXT NOT NULL,
    status INTEGER NOT NULL, -- a place in STATUSES, in imported.rs
    refunded INTEGER NOT NULL,
    refunded_at INTEGER,
    dispute TEXT,
    disputed INTEGER,
    customer TEXT,
    email TEXT, -- lowercase, and the same in every row of one customer
    payment_intent TEXT,
    invoice TEXT,
    order_ref TEXT,
    description TEXT,
    statement TEXT,
    decline TEXT,
    method TEXT,
    card_id TEXT,
    brand TEXT,
    last4 TEXT,
    fingerprint TEXT,
    wallet TEXT
) STRICT;
