-- Who is calling, and what they may do. Only the SECURITY DEFINER functions are granted to anyone;
-- each fixes the search path for those that it calls.

-- `code` is the desk's own error code.
CREATE OR REPLACE FUNCTION counterfoil.refuse(code text, why text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION USING MESSAGE = why, COLUMN = code,
        ERRCODE = CASE code WHEN 'forbidden' THEN '42501' ELSE 'P0001' END;
END $$;

CREATE OR REPLACE FUNCTION counterfoil.caller() RETURNS counterfoil.people LANGUAGE plpgsql AS $$
DECLARE
    me counterfoil.people;
BEGIN
    -- An older snapshot would hide a disabling, or the customer's latest write.
    IF current_setting('transaction_isolation') <> 'read committed' THEN
        PERFORM counterfoil.refuse('forbidden', 'This needs the isolation level READ COMMITTED.');
    END IF;
    SELECT * INTO me FROM counterfoil.people WHERE login = session_user::text AND NOT disabled;
    IF NOT FOUND THEN
        PERFORM counterfoil.refuse('forbidden', format('%s is nobody in this team.', session_user));
    END IF;
    RETURN me;
END $$;

CREATE OR REPLACE FUNCTION counterfoil.may(who counterfoil.people, duty text) RETURNS boolean
LANGUAGE sql AS $$
    SELECT CASE
        WHEN duty = 'read' OR who.role = 'admin' THEN true
        WHEN who.role = 'service' THEN duty = 'investigate'
        WHEN duty = 'review' THEN who.role <> 'agent'
        WHEN duty = 'administer' OR who.role = 'reviewer' THEN false
        WHEN duty IN ('investigate', 'work') OR who.role = 'supervisor' THEN true
        ELSE coalesce((clock_timestamp() AT TIME ZONE 'UTC')::date
                      BETWEEN who.deputy_from AND who.deputy_until, false)
    END
$$;

CREATE OR REPLACE FUNCTION counterfoil.require(who counterfoil.people, duty text, what text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    IF NOT counterfoil.may(who, duty) THEN
        PERFORM counterfoil.refuse('forbidden',
            format('%s''s role is %s, which does not allow %s.', who.name, who.role, what));
    END IF;
END $$;

-- One's own, or for an admin everyone's, which a backup needs.
CREATE OR REPLACE FUNCTION counterfoil.passphrase_hashes() RETURNS SETOF counterfoil.credentials
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT c.* FROM counterfoil.credentials c, counterfoil.caller() me
    WHERE c.person = me.name OR me.role = 'admin'
$$;

-- Privileges go to each login and not to a group, since roles are shared by a whole server. Taking
-- them away also stops a connection that is already open.
CREATE OR REPLACE FUNCTION counterfoil.entitle(login text, admitted boolean) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    privilege text;
BEGIN
    FOREACH privilege IN ARRAY ARRAY[
        'USAGE ON SCHEMA counterfoil',
        'SELECT ON counterfoil.schema_version, counterfoil.events, counterfoil.documents,
            counterfoil.people, counterfoil.kinds, counterfoil.cases, counterfoil.case_search,
            counterfoil.customer_keys, counterfoil.sources, counterfoil.writes, counterfoil.marks',
        'EXECUTE ON FUNCTION counterfoil.append, counterfoil.passphrase_hashes,
            counterfoil.take_lease, counterfoil.renew_leases, counterfoil.end_lease,
            counterfoil.holders, counterfoil.set_mark, counterfoil.end_connections'
    ] LOOP
        EXECUTE format(CASE WHEN admitted THEN 'GRANT %s TO %I' ELSE 'REVOKE %s FROM %I' END,
            privilege, login);
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION counterfoil.admit(login text, admitted boolean) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('ALTER ROLE %I %s', login, CASE WHEN admitted THEN 'LOGIN' ELSE 'NOLOGIN' END);
    PERFORM counterfoil.entitle(login, admitted);
    IF admitted AND NOT has_database_privilege(login, current_database(), 'CONNECT') THEN
        EXECUTE format('GRANT CONNECT ON DATABASE %I TO %I', current_database(), login);
    END IF;
END $$;

-- Makes the first of `logins` that is free. A role that exists is someone else's, and is left alone.
CREATE OR REPLACE FUNCTION counterfoil.enrol(person text, role text, logins text[]) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    login text;
BEGIN
    FOREACH login IN ARRAY logins LOOP
        BEGIN
            EXECUTE format('CREATE ROLE %I', login);
        -- The second is raised when another team on the server takes the name at the same moment.
        EXCEPTION WHEN duplicate_object OR unique_violation THEN CONTINUE;
        END;
        INSERT INTO counterfoil.people (name, login, role) VALUES (person, login, role);
        PERFORM counterfoil.admit(login, true);
        RETURN;
    END LOOP;
    PERFORM counterfoil.refuse('already_exists', format(
        'The server already has the logins %s. Choose another name, or have one dropped.',
        array_to_string(logins, ' and ')));
END $$;

CREATE OR REPLACE FUNCTION counterfoil.set_password(person text, verifier text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('ALTER ROLE %I PASSWORD %L',
        (SELECT login FROM counterfoil.people WHERE name = person), verifier);
END $$;

-- All of a person's but the caller's own. It follows the commit of a new passphrase: any sooner, and
-- they could be made again with the old one.
CREATE OR REPLACE FUNCTION counterfoil.end_connections(person text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    me counterfoil.people := counterfoil.caller();
    theirs text := (SELECT login FROM counterfoil.people WHERE name = person);
    pids integer[] := ARRAY(
        SELECT pid FROM pg_stat_activity WHERE usename::text = theirs AND pid <> pg_backend_pid());
BEGIN
    IF person IS DISTINCT FROM me.name THEN
        PERFORM counterfoil.require(me, 'administer', 'ending another''s connections');
    END IF;
    BEGIN
        PERFORM pg_terminate_backend(pid) FROM unnest(pids) AS pid;
    -- An owner who is no superuser has that right only as a member of their role.
    EXCEPTION WHEN insufficient_privilege THEN
        EXECUTE format('GRANT %I TO %I', theirs, current_user);
        PERFORM pg_terminate_backend(pid) FROM unnest(pids) AS pid;
        EXECUTE format('REVOKE %I FROM %I', theirs, current_user);
    END;
END $$;

CREATE OR REPLACE FUNCTION counterfoil.apply_to_workspace(me counterfoil.people, event jsonb, change jsonb)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    what text := event ->> 'kind';
    who text := event ->> 'person';
BEGIN
    IF event ? 'person' AND what <> 'person_added'
        AND NOT EXISTS (SELECT FROM counterfoil.people WHERE name = who) THEN
        PERFORM counterfoil.refuse('not_found', 'Nobody here has that name.');
    END IF;
    CASE what
    WHEN 'person_added' THEN
        PERFORM counterfoil.enrol(who, event ->> 'role', counterfoil.texts(change -> 'logins'));
    WHEN 'role_changed' THEN
        UPDATE counterfoil.people SET role = event ->> 'role' WHERE name = who;
    WHEN 'person_disabled', 'person_enabled' THEN
        UPDATE counterfoil.people SET disabled = (what = 'person_disabled') WHERE name = who;
        PERFORM counterfoil.admit(login, NOT disabled) FROM counterfoil.people WHERE name = who;
    WHEN 'deputy_named' THEN
        UPDATE counterfoil.people
        SET deputy_from = (event #>> '{term,from}')::date,
            deputy_until = (event #>> '{term,until}')::date
        WHERE name = who;
    WHEN 'passphrase_set' THEN
        IF who <> me.name THEN
            PERFORM counterfoil.require(me, 'administer', 'setting another''s passphrase');
        END IF;
    WHEN 'account_bound' THEN
        IF EXISTS (SELECT FROM counterfoil.events WHERE stream = 'workspace' AND kind = what) THEN
            PERFORM counterfoil.require(me, 'administer', 'changing the Stripe account');
        END IF;
    WHEN 'account_added' THEN
        IF EXISTS (SELECT FROM counterfoil.events
            WHERE stream = 'workspace' AND kind = what
                AND counterfoil.parse(permanent) #>> '{account,name}' = event #>> '{account,name}')
        THEN
            PERFORM counterfoil.require(me, 'administer', 'changing an account');
        END IF;
    WHEN 'channel_added' THEN
        IF (SELECT kind FROM counterfoil.events
            WHERE stream = 'workspace' AND kind IN ('channel_added', 'channel_removed')
                AND event #>> '{channel,name}' IN (
                    counterfoil.parse(permanent) #>> '{channel,name}',
                    counterfoil.parse(permanent) ->> 'name')
            ORDER BY seq DESC LIMIT 1) = what THEN
            PERFORM counterfoil.require(me, 'administer', 'changing a channel');
        END IF;
    ELSE NULL;
    END CASE;
    IF what IN ('person_added', 'passphrase_set') AND change ->> 'password' IS NOT NULL THEN
        PERFORM counterfoil.set_password(who, change ->> 'password');
        INSERT INTO counterfoil.credentials VALUES (who, change ->> 'passphrase_hash')
        ON CONFLICT (person) DO UPDATE SET hash = excluded.hash;
    END IF;
    IF NOT EXISTS (SELECT FROM counterfoil.people WHERE role = 'admin' AND NOT disabled) THEN
        PERFORM counterfoil.refuse('wrong_state', 'A team needs an admin.');
    END IF;
END $$;
