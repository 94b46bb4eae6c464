-- The indexes of one case. What limits and suspensions rest on is taken from its events, and not
-- from the caller's word.

CREATE OR REPLACE FUNCTION counterfoil.rfc3339(ms bigint) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT to_char(timestamp 'epoch' + ms * interval '1 ms', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')
$$;

-- Locks the customer, and refuses if their writes in other cases have moved. The case's stored keys
-- count whether or not the caller names them.
CREATE OR REPLACE FUNCTION counterfoil.guard(this_case text, entry jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    keys text[] := counterfoil.texts(entry -> 'customer_keys') || counterfoil.texts(entry -> 'keys')
        || ARRAY(SELECT key FROM counterfoil.customer_keys WHERE case_id = this_case);
    bucket integer;
BEGIN
    FOR bucket IN SELECT DISTINCT hashtext(key) & 1023 FROM unnest(keys) key ORDER BY 1 LOOP
        PERFORM pg_advisory_xact_lock(hashtext('counterfoil customer'), bucket);
    END LOOP;
    IF (entry ->> 'workspace_seq')::bigint IS DISTINCT FROM
            (SELECT max(seq) FROM counterfoil.events WHERE stream = 'workspace')
        OR (entry ->> 'revisions')::bigint IS DISTINCT FROM (
            SELECT coalesce(sum(revision), 0) FROM counterfoil.writes
            WHERE case_id = ANY (ARRAY(SELECT case_id FROM counterfoil.customer_keys
                                       WHERE key = ANY (keys) AND case_id <> this_case)))
    THEN
        PERFORM counterfoil.refuse('conflict',
            'Someone else changed this at the same moment. Try again.');
    END IF;
END $$;

CREATE OR REPLACE FUNCTION counterfoil.index_proposal(it counterfoil.events, proposal jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    action jsonb := proposal -> 'action';
    money jsonb := proposal -> 'money';
    subject text := action ->> CASE action ->> 'kind'
        WHEN 'cancel_subscription' THEN 'subscription'
        WHEN 'void_invoice' THEN 'invoice'
        ELSE 'payment' END;
BEGIN
    -- People are shown the money, and Stripe is sent the action.
    IF (money::text ~ '^\{"amount": [0-9]{1,18}, "currency": "[a-z]{3}"\}$'
        AND (action ->> 'kind' IN ('void', 'cancel_subscription', 'void_invoice')
             OR action ->> 'kind' = 'refund' AND action -> 'amount' = money -> 'amount')) IS NOT TRUE
    THEN
        PERFORM counterfoil.refuse('invalid_input', 'The write is not for the amount that it shows.');
    END IF;
    INSERT INTO counterfoil.writes
    VALUES (proposal ->> 'id', it.stream, subject, 'proposed', 1, it.at, NULL, 1,
        jsonb_build_object(
            'id', proposal ->> 'id', 'case', it.stream, 'kind', action ->> 'kind',
            'payment', subject, 'money', money, 'state', 'proposed',
            'account', coalesce(proposal ->> 'account', 'stripe'),
            'provider', coalesce(proposal ->> 'provider', 'stripe'),
            'proposed_at', counterfoil.rfc3339(it.at), 'revision', 1));
END $$;

-- `claimed` is the caller's row for the write. Only its schedule is taken from there, and whether a
-- refund that failed still counts.
CREATE OR REPLACE FUNCTION counterfoil.index_step(
    it counterfoil.events, event jsonb, rule counterfoil.kinds, claimed jsonb
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    w counterfoil.writes;
    changes jsonb := '{}';
BEGIN
    SELECT * INTO w FROM counterfoil.writes WHERE id = event ->> 'write' AND case_id = it.stream;
    IF NOT FOUND OR w.state <> ALL (rule.follows) THEN
        PERFORM counterfoil.refuse('wrong_state', 'This case has no write that can take that step.');
    END IF;
    -- Desks judge an approval by its giver's standing under the case's latest terms.
    IF it.kind = 'write.approved' AND (
        SELECT counterfoil.parse(permanent) -> 'workspace_seq' FROM counterfoil.events
        WHERE stream = it.stream AND kind = 'terms_applied' ORDER BY seq DESC LIMIT 1
    ) IS DISTINCT FROM (SELECT to_jsonb(max(seq)) FROM counterfoil.events WHERE stream = 'workspace')
    THEN
        PERFORM counterfoil.refuse('forbidden',
            'An approval is given under the people and roles of that moment.');
    END IF;
    IF it.kind = 'write.prepared' AND NOT EXISTS (
        SELECT FROM counterfoil.events
        WHERE stream = it.stream AND seq = it.seq - 1 AND kind = 'write.approved'
            AND actor = it.actor AND counterfoil.parse(permanent) ->> 'write' = w.id
    ) THEN
        PERFORM counterfoil.refuse('forbidden', 'Only an approval prepares a write.');
    END IF;
    IF it.kind = 'write.confirmed' THEN
        changes := jsonb_build_object('refund', event #>> '{step,refund,id}');
    ELSIF it.kind = 'write.refund_failed' AND claimed ->> 'counted_at' IS NULL THEN
        changes := '{"counted_at": null}';
    END IF;
    -- A resend leaves a write unresolved.
    IF it.kind = 'write.confirmed'
        OR rule.leads_to <> w.state AND (it.kind, w.state) <> ('write.submitted', 'unresolved') THEN
        w.state := rule.leads_to;
        changes := changes || jsonb_build_object('counted_at', CASE
            WHEN w.json::jsonb ->> 'kind' = 'refund'
                AND w.state NOT IN ('proposed', 'failed', 'rejected', 'withdrawn')
            THEN counterfoil.rfc3339(it.at) END);
    END IF;
    w.revision := w.revision + (it.kind NOT IN ('write.checked', 'write.listed'))::integer;
    IF claimed IS NOT NULL THEN
        w.due := (claimed ->> 'due')::bigint;
    END IF;
    IF w.due NOT BETWEEN 0 AND it.at + 31 * 86400000::bigint THEN
        PERFORM counterfoil.refuse('invalid_input', 'No write is left unchecked for that long.');
    END IF;
    UPDATE counterfoil.writes
    SET state = w.state, due = w.due, revision = w.revision,
        urgency = CASE WHEN w.state IN ('submitted', 'unresolved') THEN 2
                       WHEN w.state IN ('proposed', 'prepared') THEN 1 ELSE 0 END,
        json = w.json::jsonb || changes || jsonb_build_object(
            'state', w.state, 'due', counterfoil.rfc3339(w.due), 'revision', w.revision)
    WHERE id = w.id;
END $$;

CREATE OR REPLACE FUNCTION counterfoil.index_case(this_case text, length bigint, entry jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    line jsonb := counterfoil.parse(entry ->> 'row');
    keys text[] := counterfoil.texts(entry -> 'keys');
    case_number bigint;
BEGIN
    IF line ->> 'id' IS DISTINCT FROM this_case THEN
        PERFORM counterfoil.refuse('forbidden', 'An event changes the indexes of its own case only.');
    END IF;
    INSERT INTO counterfoil.cases
        (id, seq, state, attention, assignee, heard, resume, json, opened, summary, for_worker)
    VALUES (this_case, length, line ->> 'state', line ->> 'attention', line ->> 'assignee',
        (entry ->> 'heard')::bigint, (entry ->> 'resume')::boolean::integer, entry ->> 'row',
        (entry ->> 'opened')::bigint, entry ->> 'summary', (entry ->> 'for_worker')::boolean::integer)
    ON CONFLICT (id) DO UPDATE
    SET (seq, state, attention, assignee, heard, resume, json, summary, for_worker) = (
        excluded.seq, excluded.state, excluded.attention, excluded.assignee, excluded.heard,
        excluded.resume, excluded.json, excluded.summary, excluded.for_worker)
    RETURNING number INTO case_number;

    IF entry ->> 'search_text' IS NOT NULL THEN
        INSERT INTO counterfoil.case_search VALUES (case_number, entry ->> 'search_text')
        ON CONFLICT (rowid) DO UPDATE SET text = excluded.text;
    END IF;
    IF entry ->> 'keys' IS NOT NULL THEN
        -- A case cannot leave its customer while a write of its own counts against them.
        DELETE FROM counterfoil.customer_keys
        WHERE case_id = this_case AND key <> ALL (keys) AND (
            (entry ->> 'erases')::boolean OR NOT EXISTS (
                SELECT FROM counterfoil.writes WHERE case_id = this_case AND (urgency > 0
                    OR (json::jsonb ->> 'counted_at')::timestamptz > now() - interval '1 day')));
        INSERT INTO counterfoil.customer_keys SELECT unnest(keys), this_case ON CONFLICT DO NOTHING;
    END IF;
    BEGIN
        INSERT INTO counterfoil.sources
        SELECT unnest(counterfoil.texts(entry -> 'sources')), this_case;
    EXCEPTION WHEN unique_violation THEN
        PERFORM counterfoil.refuse('already_exists', 'A case already holds this.');
    END;
END $$;

CREATE OR REPLACE FUNCTION counterfoil.erase(me counterfoil.people, this_case text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM counterfoil.require(me, 'administer', 'erasure');
    IF EXISTS (SELECT FROM counterfoil.writes
               WHERE case_id = this_case AND (urgency > 0 OR due IS NOT NULL)) THEN
        PERFORM counterfoil.refuse('write_open',
            'A case cannot be erased while a write is open or being watched.');
    END IF;
    UPDATE counterfoil.events SET erasable = NULL, erasable_salt = NULL WHERE stream = this_case;
END $$;
