-- Reads a record as a desk will, and checks its place in the chain.

CREATE OR REPLACE FUNCTION counterfoil.texts(list jsonb) RETURNS text[] LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN ARRAY(SELECT jsonb_array_elements_text(nullif(list, 'null')));
END $$;

CREATE OR REPLACE FUNCTION counterfoil.digest(VARIADIC fields text[]) RETURNS text
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    field text;
    bytes bytea := '';
BEGIN
    FOREACH field IN ARRAY fields LOOP
        bytes := bytes || int8send(octet_length(field)) || convert_to(field, 'UTF8');
    END LOOP;
    RETURN encode(sha256(bytes), 'hex');
END $$;

-- jsonb cannot hold NUL, which a message can. This copy is only looked at; the text is stored.
-- Of two equal keys, jsonb and the desk both take the last.
CREATE OR REPLACE FUNCTION counterfoil.parse(json_text text) RETURNS jsonb LANGUAGE sql IMMUTABLE AS $$
    SELECT replace(json_text, E'\\u0000', E'\\u0001')::jsonb
$$;

-- Returns the event's permanent part.
CREATE OR REPLACE FUNCTION counterfoil.open_record(it counterfoil.events, previous_hash text) RETURNS jsonb
LANGUAGE plpgsql AS $$
DECLARE
    event jsonb := counterfoil.parse(it.permanent);
    now_ms bigint := extract(epoch FROM clock_timestamp()) * 1000;
BEGIN
    IF (it.format = 5
        AND it.erasable_digest = counterfoil.digest(it.erasable_salt, it.erasable)
        AND it.hash = counterfoil.digest(
            previous_hash, it.stream, it.seq::text, it.kind, it.actor, it.at::text, it.format::text,
            counterfoil.digest(it.permanent_salt, it.permanent), it.erasable_digest)) IS NOT TRUE
    THEN
        PERFORM counterfoil.refuse('invalid_input', 'The event does not continue its chain.');
    END IF;
    IF it.kind <> concat_ws('.', event ->> 'kind', event #>> '{step,kind}')
        OR event ->> 'kind' LIKE '%.%' OR NOT event ? 'kind' THEN
        PERFORM counterfoil.refuse('invalid_input', 'The event is not of the kind that it names.');
    END IF;
    -- A desk puts the erasable words back over the permanent part, so each needs an empty place.
    IF EXISTS (
        SELECT FROM jsonb_each(counterfoil.parse(it.erasable)) AS word
        WHERE jsonb_typeof(word.value) <> 'string' OR word.key !~ '^/[^~]+$'
            OR event #> string_to_array(substr(word.key, 2), '/') IS DISTINCT FROM '""'
    ) THEN
        PERFORM counterfoil.refuse('invalid_input', 'The erasable part overwrites the permanent.');
    END IF;
    -- A conflict, so that a desk that slept decides again.
    IF it.at NOT BETWEEN now_ms - 60000 AND now_ms + 1000 THEN
        PERFORM counterfoil.refuse('conflict', 'The event''s time is not the database''s.');
    END IF;
    RETURN event;
END $$;
