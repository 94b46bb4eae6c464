-- Who may append each kind of event. A kind that is not listed is refused.
DELETE FROM counterfoil.kinds;

INSERT INTO counterfoil.kinds (scope, kind, duty, host)
SELECT scope, unnest(kinds), duty, host FROM (VALUES
    ('workspace', 'administer', false, ARRAY[
        'person_added', 'role_changed', 'person_disabled', 'person_enabled', 'deputy_named',
        'setting_set', 'restored', 'account_removed', 'channel_removed']),
    -- `apply_to_workspace` asks more of the next four.
    ('workspace', 'read', false, ARRAY['passphrase_set']),
    ('workspace', 'investigate', false, ARRAY['account_bound', 'account_added', 'channel_added']),
    ('workspace', 'investigate', true, ARRAY['restore_reconciled']),

    ('case', 'review', false, ARRAY['reviewed', 'step_commented']),
    ('case', 'work', false, ARRAY[
        'instructed', 'noted', 'assigned', 'linked', 'unlinked', 'reopened', 'retried',
        'reply_released', 'batch_joined', 'readdressed', 'ruled_out', 'language_chosen',
        'delivery_queued', 'delivery.settled']),
    ('case', 'investigate', false, ARRAY[
        'opened', 'customer_wrote', 'imported', 'swept', 'closed', 'colleague_replied',
        'ticket_solved', 'left_to_worker', 'left_to_playbook']),
    ('case', 'investigate', true, ARRAY[
        'ticket_told', 'delivery.attempted', 'delivery.sent', 'delivery.postponed',
        'delivery.unknown', 'delivery.failed', 'delivery.bounced', 'delivery.withdrawn',
        'delivery.filed']),
    ('case', 'investigate', true, ARRAY[
        'terms_applied', 'run_started', 'run_paused', 'conversation_started', 'told',
        'turn_received', 'attempt_failed', 'call_gated', 'call_answered', 'answer_refused',
        'answered', 'stopped', 'read', 'read_failed', 'write_proposed', 'draft_saved',
        'batch_returned', 'batch_left', 'answer_outdated', 'follow_up_drafted']),
    ('case', 'supervise', false, ARRAY['budget_extended']),
    ('case', 'administer', false, ARRAY['erased'])
) AS groups (scope, duty, host, kinds);

INSERT INTO counterfoil.kinds (scope, kind, duty, host, follows, leads_to) VALUES
    ('case', 'write.approved',      'work',        false, '{proposed}',                       NULL),
    ('case', 'write.prepared',      'work',        false, '{proposed}',                       'prepared'),
    ('case', 'write.rejected',      'work',        false, '{proposed,prepared}',              'rejected'),
    ('case', 'write.taken_over',    'supervise',   false, '{prepared,submitted,unresolved}',  NULL),
    ('case', 'write.abandoned',     'supervise',   false, '{unresolved}',                     'abandoned'),
    ('case', 'write.cleared',       'investigate', true,  '{proposed,prepared}',              NULL),
    ('case', 'write.returned',      'investigate', true,  '{prepared}',                       'proposed'),
    ('case', 'write.withdrawn',     'investigate', true,  '{proposed,prepared}',              'withdrawn'),
    ('case', 'write.submitted',     'work',        true,  '{prepared,submitted,unresolved}',  'submitted'),
    ('case', 'write.passed_on',     'work',        true,  '{submitted,unresolved}',           'proposed'),
    ('case', 'write.postponed',     'investigate', true,  '{submitted,unresolved}',           'prepared'),
    ('case', 'write.unresolved',    'investigate', true,  '{submitted,unresolved}',           'unresolved'),
    ('case', 'write.failed',        'investigate', true,  '{submitted,unresolved,abandoned}', 'failed'),
    ('case', 'write.confirmed',     'investigate', true,  NULL,                               'confirmed'),
    ('case', 'write.listed',        'investigate', true,  '{confirmed}',                      NULL),
    ('case', 'write.refund_failed', 'investigate', true,  '{confirmed}',                      NULL),
    ('case', 'write.undone',        'investigate', true,  '{confirmed}',                      NULL),
    ('case', 'write.attempt_ended', 'investigate', true,  NULL,                               NULL),
    ('case', 'write.checked',       'investigate', true,  NULL,                               NULL);

-- An event that desks cannot read shuts them out of its stream. So whatever a reviewer may append,
-- and whatever others than admins may append to the workspace, has its whole text checked.
UPDATE counterfoil.kinds SET shape = pattern || CASE scope WHEN 'case' THEN
    '(,"inputs":[{]"rules":[0-9]{1,9},"command":[{]"kind":"[a-z_]+"[}],"desk":"[^"\\]+",'
    '"workspace_seq":[0-9]{1,18},"shared":true[}])?' ELSE '' END
FROM (VALUES
    ('reviewed', ',"score":[0-9],"comment":(null|"")'),
    ('step_commented', ',"seq":(0|[1-9][0-9]{0,17}),"text":""'),
    ('passphrase_set', ',"person":"[^"]+"'),
    ('account_bound', ',"account":[{]"id":(null|"[A-Za-z0-9_]+"),"live":(true|false),'
                      '"payment":(null|"[A-Za-z0-9_-]+")[}]'),
    ('account_added', ',"account":[{]"name":"(?!stripe")[a-z0-9-]{1,40}","provider":"(stripe|paypal)",'
                      '"identity":[{]"id":(null|"[A-Za-z0-9_-]+"),"live":(true|false),'
                      '"payment":(null|"[A-Za-z0-9_-]+")[}],'
                      '"invoice_prefix":(null|"[A-Za-z0-9_.#/-]{1,40}")[}]'),
    ('channel_added', ',"channel":[{]"name":"[a-z0-9-]{1,40}","kind":"(mailbox|zendesk|intercom)",'
                      '"place":"[^"\\]+","only":(null|"([^"\\]|\\["\\])+"),'
                      '"since_s":-?(0|[1-9][0-9]{0,11}),'
                      '"sets_status":(true|false),"leaves_notes":(true|false)[}]'),
    ('restore_reconciled', '')
) AS shapes (shaped, pattern) WHERE kind = shaped;
