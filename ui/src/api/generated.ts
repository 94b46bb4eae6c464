// Generated from src-tauri/src/commands.rs by `UPDATE=1 cargo test bindings`.

export type AccountCoverage = { account: AccountName, provider: ProviderKind, was_read: boolean, 
/**
 * Where its list of payments ends, if that is before the customer's message.
 */
listed_until: Time | null, };

export type AccountName = string;

export type AccountSource = { "provider": "stripe", base_url: string | null, } | { "provider": "paypal", client_id: string, sandbox: boolean, base_url: string | null, 
/**
 * `None` keeps what the account has, and an empty one clears that.
 */
invoice_prefix: string | null, };

export type AccountStatus = { name: AccountName, provider: ProviderKind, mode: Mode, 
/**
 * Why this desk cannot read it just now.
 */
problem: string | null, 
/**
 * It was added by name, and so is neither the Stripe key's nor the practice ledger's.
 */
added: boolean, client_id: string | null, invoice_prefix: string | null, };

export type Affected = { case: CaseId, email: Email, headline: string | null, 
/**
 * The provider has a refund, a hold's release or a cancellation for them.
 */
refunded: boolean, 
/**
 * A reply was sent or saved after that, and still holds.
 */
told: boolean, 
/**
 * `None` once nothing is owed and they have been told.
 */
left: Left | null, left_words: string | null, };

export type AfterRelease = "close" | "await_customer" | "keep_open";

export type Amendment = { amount: number | null, reason: RefundReason | null, payer: Payer | null, 
/**
 * The copy that is to stay. Naming the write's own payment refunds the other copy instead.
 */
keep?: PaymentId | null, };

export type ApprovalView = { by: Name, at: Time, expires: Time, 
/**
 * It no longer counts, and has to be given again.
 */
lapsed: boolean, solo_reason: string | null, };

export type Attachment = { name: string, bytes: number, };

export type AttemptView = { at: Time, result: string, request_id: string | null, };

export type Attention = "agent" | "second_approver" | "customer" | "machine" | "nobody";

export type BatchCase = { id: CaseId, 
/**
 * `None` until the batch has ended.
 */
outcome: BatchOutcome | null, };

export type BatchId = string;

export type BatchOutcome = "taken" | "too_old" | "case_changed" | "payments_changed" | "errored" | "cancelled" | "expired" | "missing" | "not_sent";

export type BatchState = "preparing" | "unconfirmed" | "in_progress" | "cancelling" | "ended";

export type BatchView = { id: BatchId, state: BatchState, provider_id: string | null, by: Name | null, sent: Time, ended: Time | null, cases: Array<BatchCase>, };

export type Bill = { 
/**
 * When the invoice was made, which can be long before it was paid.
 */
created: Time | null, total: number | null, 
/**
 * The time that its lines pay for.
 */
term: Term | null, 
/**
 * It holds a proration, a credit note or an overpayment, or drew on a credit. Some of what
 * looks overpaid may then have been given back already.
 */
adjusted: boolean, };

export type Billing = { "kind": "not_asked" } | { "kind": "unread" } | { "kind": "no_invoice" } | { "kind": "invoiced" } & Bill;

export type BudgetView = { used: Meter, allowed: Meter, };

export type BundleRow = { mismatches: number, 
/**
 * Empty once erased.
 */
email: Email, sampled: boolean, reviewed: boolean, 
/**
 * The finding, in plain words.
 */
headline: string | null, 
/**
 * Each flag, and the sample, in plain words.
 */
reasons: Array<string>, id: CaseId, opened: Time, updated: Time, state: CaseState, 
/**
 * Of the driver's latest answer.
 */
outcome: Outcome | null, 
/**
 * What the case was about, even if a refund has since put it right.
 */
finding: FindingKind | null, 
/**
 * Every stop, oldest first.
 */
stops: Array<StopCause>, flags: Array<Flag>, replies: number, 
/**
 * From the customer's first message to the first reply.
 */
seconds_to_reply: number | null, 
/**
 * A name for each reply, and for each approval.
 */
replied_by: Array<Name>, approved_by: Array<Name>, 
/**
 * When the duplicate that it was about was charged.
 */
duplicate_at: Time | null, 
/**
 * Each refund that the provider has, and that has not failed.
 */
refunded: Array<Money>, 
/**
 * Subscriptions that were cancelled or set to end, and invoices that were voided.
 */
cancelled: number, invoices_voided: number, 
/**
 * For each approved write, from its proposal to its last approval.
 */
seconds_to_approval: Array<number>, turns: number, 
/**
 * `None` when a model with no price was used.
 */
micro_usd: number | null, protocol_faults: number, failed_attempts: number, incomplete_answers: number, review: Review | null, };

export type BundleView = { name: string, verified: Verified, replay: ReplayReport, cases: Array<BundleRow>, report: Report, };

export type CaFile = { name: string, pem: string, };

export type CallId = string;

export type CancellationView = { goes: SubscriptionView, stays: SubscriptionView, at_period_end: boolean, identical: boolean, 
/**
 * Their latest message. `None` if they have not written.
 */
customer_words: string | null, 
/**
 * How far it is known that those words came from the case's address.
 */
address_check: string, };

export type Card = { brand: string, last4: string, fingerprint: string | null, 
/**
 * A wallet may show a token's number, so its fingerprint can differ on one card.
 */
wallet: string | null, };

export type CaseAtStep = { seq: number, case: CaseView, event: unknown, };

export type CaseChannel = { name: ChannelName, ticket: string | null, url: string | null, };

export type CaseFile = { view: CaseView, steps: Array<Step>, };

export type CaseFilter = "all" | "open" | "mine" | "needs_me" | "waiting" | "escalated" | "closed";

export type CaseId = string;

export type CaseImport = { 
/**
 * The new cases, in the order of their first messages.
 */
cases: Array<CaseRow>, 
/**
 * The follow-ups.
 */
joined: Array<Joined>, skipped: Array<Skipped>, 
/**
 * What a person should look at.
 */
notes: Array<string>, };

export type CaseQuery = { filter: CaseFilter, state: CaseState | null, 
/**
 * Every word has to occur, in any letter case, in an address, an id or the case's words.
 */
search: string | null, 
/**
 * Cases bound to this address, in any letter case.
 */
email: string | null, limit: number | null, offset: number, };

export type CaseRow = { id: CaseId, state: CaseState, email: Email, attention: Attention, assignee: Name | null, 
/**
 * The batch whose result it waits for.
 */
batch: BatchId | null, finding: FindingKind | null, 
/**
 * The stop or the leading finding, in plain words.
 */
headline: string | null, 
/**
 * The start of the customer's latest message.
 */
preview: string, 
/**
 * Of the open write, or else of the leading finding's latest payment.
 */
amount: number | null, currency: Currency | null, decimals: number | null, opened: Time, 
/**
 * When the customer last wrote.
 */
heard: Time, updated: Time, 
/**
 * The soonest deadline of a dispute that is owed a response.
 */
due_by: Time | null, stop: StopCause | null, channel: ChannelName | null, ticket: string | null, 
/**
 * The latest, unless a reply has been released since.
 */
delivery: DeliveryRow | null, about_something_else: boolean, };

export type CaseState = "open" | "running" | "awaiting_approval" | "ready" | "awaiting_customer" | "escalated" | "closed";

export type CaseView = { id: CaseId, email: Email, state: CaseState, stop: StopView | null, 
/**
 * Oldest first.
 */
payments: Array<PaymentView>, 
/**
 * The most pressing first.
 */
findings: Array<FindingView>, 
/**
 * Oldest first.
 */
subscriptions: Array<SubscriptionView>, 
/**
 * Payments that may be the customer's. No driver and no reply sees one until it is linked.
 */
suggestions: Array<SuggestionView>, 
/**
 * The open ones, the soonest due first.
 */
disputes: Array<DisputeView>, writes: Array<WriteView>, 
/**
 * Those of them that have not left.
 */
remedy: RemedyView | null, 
/**
 * What the customer's other cases have done to these payments.
 */
written_elsewhere: Array<WrittenElsewhere>, outcome: Outcome | null, 
/**
 * Why the question counts as unexplained, whatever a driver says.
 */
why_open: Array<string>, summary: string | null, open_questions: Array<string>, 
/**
 * The draft, or else the reply just released, checked against the evidence as it now stands.
 */
reply: Reply | null, usage: UsageView, has_draft: boolean, draft_edited_by: Name | null, 
/**
 * An agent's unreleased text that a newer answer took the place of.
 */
replaced_draft: string | null, released: Array<Released>, channel: CaseChannel | null, 
/**
 * At a helpdesk, or from a file.
 */
ticket: TicketView | null, 
/**
 * Oldest first.
 */
deliveries: Array<DeliveryView>, sending: SendingView, 
/**
 * Where a reply may go. `None` while a link is unverified.
 */
recipient: Email | null, 
/**
 * What releasing would do, unless the agent chooses otherwise.
 */
after_release: AfterRelease, 
/**
 * A run or a write is unfinished, so a reply released now leaves the case open.
 */
holding_only: boolean, 
/**
 * Its run is unfinished, and waits for no person and no write.
 */
wants_resuming: boolean, 
/**
 * Whoever is signed in can take it further by resuming it, with no decision of their own.
 */
resumable: boolean, 
/**
 * That of its drafts.
 */
language: Language, 
/**
 * An outage kept it from an answer, so it is due another try.
 */
stranded: boolean, lookup: LookupView, links: Array<Link>, 
/**
 * What came with each imported message: its subject, its attachments and so on.
 */
envelopes: Array<Envelope>, 
/**
 * A sweep opened it.
 */
swept: boolean, writes_suspended: string | null, 
/**
 * Refunds that a supervisor has to adopt.
 */
stray_refunds: Array<StrayRefund>, driver: Driver, 
/**
 * The batch whose result it waits for. Working it by hand discards that result.
 */
batch: BatchId | null, budget: BudgetView, assignee: Name | null, opened: Time, updated: Time, 
/**
 * Its addresses, cards and words are gone.
 */
erased: boolean, };

export type Caution = "flags_disagree" | "other_mode" | "partial_capture" | "reversed_after_approval" | "credit_on_account" | "listed_only" | "refunds_unlisted";

export type ChannelKind = "mailbox" | "zendesk" | "intercom";

export type ChannelName = string;

export type ChannelSource = { "kind": "mailbox", address: string, imap: string, smtp: string, user: string | null, folder: string | null, 
/**
 * Authorities to trust beside the system's, in PEM.
 */
ca: string | null, oauth: MailSignIn | null, } | { "kind": "zendesk", url: string, client_id: string | null, tag: string | null, } | { "kind": "intercom", 
/**
 * The API's address, or a region: us, eu or au.
 */
url: string | null, tag: string | null, };

export type ChannelStatus = { name: ChannelName, kind: ChannelKind, 
/**
 * By any desk.
 */
last_read: Time | null, problem: string | null, 
/**
 * When it began, unless it is only this desk's.
 */
down_since: Time | null, 
/**
 * A mailbox's address, or where a helpdesk's tickets are.
 */
place: string, 
/**
 * This desk can read it and send through it.
 */
connected: boolean, 
/**
 * Replies that have not left.
 */
waiting: number, 
/**
 * What could not be taken in during the last week, for a person to look at in the channel.
 */
unread: Array<Unread>, sets_status: boolean, leaves_notes: boolean, };

export type Check = { name: string, health: Health, 
/**
 * What was found and, unless all is well, what to do.
 */
detail: string, };

export type CheckedReply = { 
/**
 * Together they spell the reply.
 */
parts: Array<ReplyPart>, 
/**
 * Empty unless a released reply differs from the driver's draft.
 */
edits: Array<Edit>, };

export type Code = "invalid_input" | "too_large" | "not_found" | "already_exists" | "wrong_state" | "not_confirmed" | "no_workspace" | "newer_format" | "older_format" | "damaged" | "storage" | "io" | "conflict" | "unknown_setting" | "keyring_unavailable" | "key_missing" | "key_refused" | "provider" | "checks_failed" | "ambiguous_dates" | "ambiguous_amounts" | "columns_needed" | "unknown_encoding" | "offline" | "insecure_connection" | "sealed" | "wrong_account" | "sign_in_required" | "wrong_passphrase" | "too_many_attempts" | "forbidden" | "case_busy" | "no_draft" | "reply_blocked" | "reply_needs_review" | "reply_outdated" | "recipient_unverified" | "no_channel" | "delivery_open" | "not_delivered" | "wrong_signer" | "replay_mismatch" | "unknown_tool" | "not_run" | "payment_not_in_case" | "invalid_amount" | "exceeds_refundable" | "payment_is_hold" | "not_a_hold" | "not_refundable" | "payment_disputed" | "payment_state_unknown" | "not_cancellable" | "not_voidable" | "ask_customer_first" | "wrong_mode" | "payer_required" | "write_open" | "writes_suspended" | "write_not_open" | "already_approved" | "supervisor_required" | "write_rejected" | "write_withdrawn" | "write_failed" | "write_unresolved";

export type Completeness = "not_looked_up" | "failed" | "partial" | "complete";

export type Count = { key: string, label: string, count: number, };

export type Counts = { open: number, mine: number, needs_me: number, waiting: number, escalated: number, closed: number, 
/**
 * Cases in which something waits for anyone's approval.
 */
approvals: number, unresolved: number, };

export type Currency = string;

export type Customer = { case: CaseId, email: Email, };

export type CustomerId = string;

export type Database = { 
/**
 * It may hold a password too.
 */
url: string, password: string, 
/**
 * The path of a private certificate authority's file.
 */
ca: string, };

export type DateOrder = "dmy" | "mdy" | "ymd";

export type Dates = { since: string | null, until: string | null, };

export type Day = string;

export type DecimalMark = "point" | "comma";

export type DeliveryId = string;

export type DeliveryRow = { id: DeliveryId, channel: ChannelName, state: DeliveryState, };

export type DeliveryState = "queued" | "sending" | "sent" | "unknown" | "failed" | "bounced" | "withdrawn";

export type DeliveryView = { id: DeliveryId, case: CaseId, channel: ChannelName, to: Email, state: DeliveryState, title: string, 
/**
 * What keeps it back, or what went wrong.
 */
why: string | null, 
/**
 * When its reply was released.
 */
released: Time, };

export type DeskError = { code: Code, 
/**
 * Names the cause and, where there is one, the remedy.
 */
message: string, };

export type Difference = { case: CaseId, 
/**
 * The number of the event at which the two part.
 */
seq: number, cause: DifferenceCause, message: string, };

export type DifferenceCause = "mismatch" | "erased";

export type Dispute = { id: string, 
/**
 * The provider's own word, such as `needs_response`.
 */
status: string, amount: number, open: boolean, 
/**
 * The provider's own word, such as `duplicate`.
 */
reason: string | null, 
/**
 * The last moment for a response. `None` where the bank takes none.
 */
due_by: Time | null, 
/**
 * The provider would still refund the payment.
 */
refundable: boolean, };

export type DisputeView = { id: string, payment: PaymentId, provider: ProviderKind, shown: string, 
/**
 * The bank is only asking, and has taken no money.
 */
inquiry: boolean, reason: string, 
/**
 * `None` unless a response is still owed.
 */
due_by: Time | null, advice: string, 
/**
 * For a person to submit at the provider.
 */
evidence: EvidenceDraft | null, };

export type Driver = "claude" | "playbook";

export type EarlierRefund = { id: RefundId, payment: PaymentId, amount: number, currency: Currency, decimals: number, status: RefundStatus, created: Time, };

export type Edit = { kind: EditKind, text: string, };

export type EditKind = "kept" | "removed" | "added";

export type Email = string;

export type Envelope = { subject: string | null, message_id: string | null, 
/**
 * The ids of the earlier mail in its thread, oldest first.
 */
references: Array<string>, ticket: string | null, 
/**
 * The `From` address, where `Reply-To` names another.
 */
author: Email | null, sent: Time | null, attachments: Array<Attachment>, via: Via | null, 
/**
 * The name of the channel that it came by.
 */
channel?: ChannelName, 
/**
 * What the receiving server made of the `From` address.
 */
sender_check?: SenderCheck, };

export type Erasure = { 
/**
 * The customer's own, and any whose erasure was interrupted.
 */
cases: Array<CaseRow>, 
/**
 * Other people's cases in which the address occurs, as in a quotation or a removed link.
 */
mentions: Array<CaseRow>, };

export type EvidenceDraft = { 
/**
 * The payment that the customer may take this one for a copy of.
 */
other_payment: PaymentId | null, text: string, };

export type ExportFormat = "bundle" | "html" | "csv";

export type ExportOrder = { 
/**
 * If there are none, every case that was opened on `dates`.
 */
cases: Array<CaseId>, dates: Dates, format: ExportFormat, pseudonymise: boolean, };

export type Exported = { file: string, format: ExportFormat, cases: number, pseudonymised: boolean, signed: boolean, signer: Fingerprint | null, 
/**
 * Why a bundle is unsigned.
 */
why_unsigned: string | null, };

export type FileContents = { "kind": "mail" } | { "kind": "tickets", sheet: TicketSheet, } | { "kind": "payments" };

export type FilingView = { 
/**
 * Replies that were released together and have not reached a file.
 */
unsaved: number, saved_before: boolean, };

export type FindingKind = "settled_twice" | "hold_and_settled" | "voided_and_settled" | "failed_and_settled" | "already_refunded" | "refund_pending" | "refund_failed" | "disputed" | "two_subscriptions" | "separate_purchases" | "single_payment" | "nothing_found";

export type FindingView = { title: string, kind: FindingKind, 
/**
 * Oldest first, then by id.
 */
payments: Array<PaymentId>, 
/**
 * The payment that stands, where the others repeat it.
 */
keep: PaymentId | null, strength: Strength, 
/**
 * Short phrases for a person, such as "same card" or "42 s apart". Drivers trust them,
 * so they never quote a description or a reference.
 */
reasons: Array<string>, pattern?: Pattern | null, };

export type Fingerprint = string;

export type Flag = "unresolved_write" | "refund_without_duplicate" | "confirmed_sentences" | "blocked_draft" | "heavy_edit" | "stopped";

export type Guide = { step: GuideStep, case: CaseId | null, };

export type GuideStep = "begin" | "approve" | "reply" | "done";

export type Health = "ok" | "warning" | "failed";

export type ImportChoices = { 
/**
 * A label such as `windows-1252`, for a CSV file that is not Unicode.
 */
encoding: string | null, date_order: DateOrder | null, decimal: DecimalMark | null, columns: TicketColumns, 
/**
 * The team's own addresses or domains. What they pass on is the customer's.
 */
team: Array<string>, };

export type Imported = { "kind": "cases" } & CaseImport | { "kind": "payments" } & LedgerImport;

export type IncidentStep = "investigate" | "approve" | "tell" | "tally";

export type IncidentTotal = { currency: Currency, decimals: number, refunded: number, owed: number, };

export type IncidentView = { 
/**
 * It spans every sweep from which cases were opened.
 */
period: Period, affected: number, refunded: number, told: number, left: number, 
/**
 * Findings for which no case was opened. They count as affected, and as left.
 */
without_case: number, totals: Array<IncidentTotal>, 
/**
 * How many cases wait at each step.
 */
waiting: { [key in IncidentStep]?: number }, 
/**
 * For whoever is signed in.
 */
next: IncidentStep, customers: Array<Affected>, };

export type JobEnd = { "kind": "cases", states: Array<CaseState>, } | { "kind": "writes", states: Array<WriteState>, } | { "kind": "replies", count: number, file: string, } | { "kind": "deliveries", states: Array<DeliveryState>, } | { "kind": "batches", cases: number, } | { "kind": "failed", error: DeskError, };

export type JobProgress = { 
/**
 * Such as "Sending". The counts start again with each stage.
 */
stage: string, done: number, total: number, refused: Array<Refusal>, 
/**
 * Why no further item is begun.
 */
halted: DeskError | null, };

export type JobView = { progress: JobProgress, 
/**
 * `None` while it runs.
 */
end: JobEnd | null, };

export type Joined = { file: string, line: number, case: CaseId, };

export type KeySource = "keyring" | "environment" | "missing" | "keyring_unavailable" | "not_used";

export type KeyStatus = { provider: Service, source: KeySource, 
/**
 * The remedy, when the keyring cannot be used.
 */
problem: string | null, };

export type Labelled = { label: string, value: string, };

export type Lagging = { account: AccountName, listed_until: Time, shown: string, };

export type Language = "en" | "de" | "fr" | "es" | "pt" | "ja";

export type LedgerImport = { 
/**
 * Those that are new to the ledger.
 */
payments: number, 
/**
 * The first 10,000.
 */
skipped: Array<Skipped>, skipped_count: number, 
/**
 * Those that the ledger already had.
 */
known: number, 
/**
 * Those of `known` that have been refunded, disputed or completed since.
 */
updated: number, 
/**
 * When the file's first and last payment were made.
 */
first: Time | null, last: Time | null, notes: Array<string>, };

export type Left = "investigation" | "approval" | "second_approval" | "provider" | "reply" | "delivery" | "customer" | "person" | "closed_owing" | "closed_untold";

export type Link = { target: Target, 
/**
 * The address that the provider has for it.
 */
billed: Email | null, 
/**
 * How the agent made sure that it is this customer's.
 */
verified: string | null, };

export type LookupView = { completeness: Completeness, since: Time | null, gaps: Array<string>, 
/**
 * Empty where the Stripe key's account is the only one.
 */
accounts: Array<AccountCoverage>, };

export type MailHost = "google" | "microsoft";

export type MailSignIn = { host: MailHost, client_id: string, 
/**
 * Microsoft's, for a registration that serves one.
 */
tenant: string | null, };

export type Me = { name: Name, role: Role, works: boolean, supervises: boolean, reviews: boolean, administers: boolean, };

export type Meter = { turns: number, tool_calls: number, 
/**
 * `None` when a model with no price was used.
 */
usd: number | null, seconds: number, tokens: number, };

export type Mode = "practice" | "test" | "live" | "no_key" | "unread";

export type ModelChoice = { id: string, name: string, };

export type Moment = { kind: string, 
/**
 * Bookkeeping, which a reader may skip.
 */
routine: boolean, fields: Array<Labelled>, 
/**
 * JSON that went to or came from the driver.
 */
listings: Array<Labelled>, 
/**
 * A call's result, or a result's call.
 */
pair: number | null, reply: CheckedReply | null, 
/**
 * Each is labelled with its reviewer and time.
 */
comments: Array<Labelled>, 
/**
 * The event behind it.
 */
seq: number, at: Time, by: Name | null, 
/**
 * Who drove at the time, once a conversation had begun.
 */
driver: Driver | null, voice: Voice, tone: Tone, title: string, 
/**
 * A few words of the host's that go beside the title.
 */
detail: string | null, 
/**
 * `detail` is for an engineer.
 */
technical: boolean, 
/**
 * The words of whoever `voice` names.
 */
quote: string | null, 
/**
 * The write that was proposed here, whose card belongs at this place.
 */
write: WriteId | null, 
/**
 * What came with the customer's words, if they were imported.
 */
envelope: Envelope | null, };

export type Money = { amount: number, currency: Currency, };

export type Name = string;

export type NewAccount = { name: string, source: AccountSource, };

export type NewChannel = { name: string, 
/**
 * `None` is when the team first added it.
 */
since: string | null, source: ChannelSource, 
/**
 * `None` leaves each as the team has it, which at first is off.
 */
sets_status: boolean | null, leaves_notes: boolean | null, };

export type NewWrite = { "kind": "refund" } & RefundAction | { "kind": "void", payment: PaymentId, } | { "kind": "cancel_subscription", subscription: Subject, 
/**
 * `None` keeps the oldest that is identical, or else the oldest.
 */
keep: Subject | null, at_period_end: boolean, } | { "kind": "void_invoice", invoice: Subject, };

export type NextStep = { "kind": "approve" } | { "kind": "choose_payer" } | { "kind": "approve_alone" } | { "kind": "second_approver", supervisor: boolean, people: Array<Name>, } | { "kind": "send" } | { "kind": "take_over" } | { "kind": "look_again" };

export type OfferedFile = { name: string, contents: FileContents, };

export type Outcome = "resolved" | "unresolved" | "needs_info" | "escalate";

export type Pattern = "renewals" | "will_recur" | "stopped_subscription" | "plan_change" | "credited";

export type Payer = "platform" | "connected_account" | "both";

export type PayingAccount = { last4: string | null, fingerprint: string | null, };

export type PaymentId = string;

export type PaymentStatus = "authorized" | "voided" | "expired" | "processing" | "failed" | "settled" | "partly_refunded" | "refunded" | "disputed" | "unknown";

export type PaymentView = { 
/**
 * The currency's decimal places at the provider, which differ from ISO 4217.
 */
decimals: number, 
/**
 * The provider's documentation leaves `decimals` in doubt.
 */
decimals_in_doubt: boolean, 
/**
 * The amount as a reply should write it.
 */
shown: string, status_words: string, 
/**
 * Such as "Visa ending 4242".
 */
card_words: string | null, 
/**
 * What was held and never taken, after a partial capture.
 */
released: number, refunded: number, refundable: number, read_at: Time | null, source: Source | null, id: PaymentId, account: AccountName, provider: ProviderKind, 
/**
 * The same money under another id: a capture's hold, or PayPal's id for what Stripe took
 * through PayPal.
 */
also_known_as?: PaymentId | null, status: PaymentStatus, amount: number, currency: Currency, 
/**
 * What was really taken: zero for a hold, less than `amount` after a partial capture.
 */
captured: number, created: Time, 
/**
 * Oldest first. The release of a hold is never listed as a refund.
 */
refunds: Array<Refund>, disputes: Array<Dispute>, card: Card | null, paying_account?: PayingAccount | null, 
/**
 * The provider's name for the method, such as `card` or `sepa_debit`.
 */
method: string | null, intent: string | null, customer: CustomerId | null, invoice: string | null, subscription: string | null, billing?: Billing, hold_expires: Time | null, failure_code: string | null, 
/**
 * The figure on the customer's statement, where it was in another currency.
 */
presented: Money | null, live: boolean, 
/**
 * Its money was passed on to a connected account, so refunding it needs a choice of who pays.
 */
connect: boolean, 
/**
 * The platform kept a fee from it.
 */
platform_fee?: boolean, cautions: Array<Caution>, 
/**
 * The address that was billed.
 */
email: Email | null, 
/**
 * The merchant's order reference. Like the fields below it is free text, never a fact.
 */
order: string | null, 
/**
 * The shop has said that this account's order numbers are those of its other accounts.
 */
order_is_shared?: boolean, 
/**
 * What the shop called the checkout. That may be a user's id, so it never ties two payments.
 */
reference?: string | null, description: string | null, statement: string | null, };

export type Period = { since: Time, until: Time | null, };

export type Person = { name: Name, role: Role, disabled: boolean, 
/**
 * The dates on which this agent stands in for a supervisor.
 */
deputy: Term | null, wrong_passphrases: number, };

export type Place = "agent" | "supervisor";

export type Problem = { kind: ProblemKind, 
/**
 * `Review` or `Block`.
 */
verdict: Verdict, start: number, end: number, message: string, 
/**
 * The right value, ready to replace the span.
 */
fix: string | null, 
/**
 * The whole sentence, which is what an agent confirms.
 */
sentence: string, };

export type ProblemKind = "unverified_id" | "wrong_status" | "false_completion" | "false_denial" | "wrong_amount" | "wrong_card" | "wrong_date" | "unsettled" | "other_language" | "stale" | "too_long";

export type ProviderKind = "stripe" | "paypal";

export type Queue = { 
/**
 * How many cases fit the filter, listed or not.
 */
total: number, cases: Array<QueueRow>, };

export type QueueFilter = "waiting" | "reviewed" | "all";

export type QueueRow = { 
/**
 * Empty once erased.
 */
email: Email, sampled: boolean, reviewed: boolean, 
/**
 * The finding, in plain words.
 */
headline: string | null, 
/**
 * Each flag, and the sample, in plain words.
 */
reasons: Array<string>, id: CaseId, opened: Time, updated: Time, state: CaseState, 
/**
 * Of the driver's latest answer.
 */
outcome: Outcome | null, 
/**
 * What the case was about, even if a refund has since put it right.
 */
finding: FindingKind | null, 
/**
 * Every stop, oldest first.
 */
stops: Array<StopCause>, flags: Array<Flag>, replies: number, 
/**
 * From the customer's first message to the first reply.
 */
seconds_to_reply: number | null, 
/**
 * A name for each reply, and for each approval.
 */
replied_by: Array<Name>, approved_by: Array<Name>, 
/**
 * When the duplicate that it was about was charged.
 */
duplicate_at: Time | null, 
/**
 * Each refund that the provider has, and that has not failed.
 */
refunded: Array<Money>, 
/**
 * Subscriptions that were cancelled or set to end, and invoices that were voided.
 */
cancelled: number, invoices_voided: number, 
/**
 * For each approved write, from its proposal to its last approval.
 */
seconds_to_approval: Array<number>, turns: number, 
/**
 * `None` when a model with no price was used.
 */
micro_usd: number | null, protocol_faults: number, failed_attempts: number, incomplete_answers: number, review: Review | null, };

export type ReadyReply = { case: CaseId, 
/**
 * `None` while a link is unverified.
 */
to: Email | null, headline: string | null, 
/**
 * The customer's latest message. `None` if they have not written.
 */
question: string | null, text: string, language: Language, verdict: Verdict, 
/**
 * It passes and has a recipient, so nothing in it needs an agent's own word.
 */
releasable: boolean, 
/**
 * Why the case is not resolved, whatever the reply says.
 */
why_open: Array<string>, 
/**
 * The question is not explained, or the payments were not read, so "all" leaves it out.
 */
only_if_named: boolean, 
/**
 * The way by which it goes, unless a mailbox is chosen.
 */
channel: ChannelName | null, ticket: string | null, 
/**
 * Why it is not sent with others, although it could be released with them.
 */
own_look: string | null, };

export type Refund = { id: RefundId, status: RefundStatus, amount: number, created: Time, 
/**
 * The write that made it, from the refund's metadata.
 */
write: WriteId | null, 
/**
 * The original line leaves the statement, and no credit appears.
 */
reversal: boolean, 
/**
 * What the customer's bank can trace it by.
 */
bank_reference: string | null, reason_code: string | null, };

export type RefundAction = { payment: PaymentId, amount: number, reason: RefundReason, payer: Payer | null, };

export type RefundId = string;

export type RefundReason = "duplicate" | "requested_by_customer";

export type RefundStatus = "pending" | "requires_action" | "succeeded" | "failed" | "canceled" | "unknown";

export type Refunded = { currency: Currency, amount: number, shown: string, refunds: number, };

export type Refunds = { currency: Currency, 
/**
 * Those in the file.
 */
amount: number, 
/**
 * Made in other ways. With those in the file, they are all that the provider has.
 */
others: number, shown: string, };

export type Refusal = { id: string, error: DeskError, };

export type ReleaseOrder = { 
/**
 * The text that the agent saw. `None` releases the saved draft.
 */
text: string | null, 
/**
 * The `review` sentences that the agent vouches for.
 */
confirmed: Array<string>, 
/**
 * `None` follows the answer's outcome.
 */
then: AfterRelease | null, };

export type Released = { by: Name | null, at: Time, 
/**
 * A refund has failed since, so the customer may have been told what is no longer true.
 */
outdated: boolean, text: string, to: Email, verdict: Verdict, confirmed: Array<string>, 
/**
 * The payments could not be read again, so the reply rests on older facts.
 */
stale: boolean, then: AfterRelease, };

export type RemedyView = { 
/**
 * In the order in which they are sent.
 */
writes: Array<WriteView>, 
/**
 * Such as "1 cancellation" and "2 refunds totalling $98.00".
 */
totals: Array<string>, 
/**
 * The places that any of them still needs filled.
 */
needs: Array<Place>, 
/**
 * For whoever is signed in.
 */
next: NextStep | null, };

export type ReplayMethod = "replayed" | "audited" | "both";

export type ReplayReport = { method: ReplayMethod, cases: number, decisions: number, 
/**
 * How many decisions differ, by cause.
 */
mismatches: number, rules_changed: number, erased: number, differences: Array<Difference>, };

export type Reply = { text: string, verdict: Verdict, problems: Array<Problem>, facts: Array<VerifiedFact>, };

export type ReplyFormat = "mbox" | "csv";

export type ReplyPart = { text: string, 
/**
 * For a verified fact, the step that told it: a tool result, or a later read that changed it.
 */
source: number | null, problem: string | null, };

export type Report = { cases: number, 
/**
 * Each case counts once.
 */
outcomes: Array<Count>, 
/**
 * Those of them whose customer has had a reply, and the rest.
 */
answered: Array<Count>, unanswered: Array<Count>, findings: Array<Count>, 
/**
 * Cases, by the day on which their duplicate was charged.
 */
duplicates_by_day: Array<Count>, replies_by_person: Array<Count>, approvals_by_person: Array<Count>, 
/**
 * Over the customers who wrote, and were answered.
 */
seconds_to_reply: Spread, refunded: Array<Refunded>, subscriptions_cancelled: number, invoices_voided: number, 
/**
 * Over approved writes.
 */
seconds_to_approval: Spread, 
/**
 * Over cases with a turn, in millionths of a dollar.
 */
micro_usd_per_case: Spread, 
/**
 * Left out of the cost: they used a model with no price.
 */
unpriced_cases: number, 
/**
 * The exchange with the driver went wrong.
 */
protocol_faults: ReportSection, 
/**
 * The exchange was sound, and the work fell short.
 */
incomplete_outcomes: ReportSection, flags: Array<Count>, reviewed: number, mean_score: number | null, };

export type ReportSection = { 
/**
 * The cases with at least one.
 */
cases: number, kinds: Array<Count>, };

export type Review = { by: Name | null, at: Time, 
/**
 * From 1 to [`BEST_SCORE`].
 */
score: number, };

export type Role = "agent" | "supervisor" | "reviewer" | "admin" | "service";

export type Rule = { "kind": "leftover_hold" } | { "kind": "within_limit", limit: number, earlier: number, } | { "kind": "over_limit", limit: number, earlier: number, } | { "kind": "not_duplicate" } | { "kind": "cancellation" } | { "kind": "with_cancellation" } | { "kind": "inquiry" };

export type Secret = string;

export type SendOrder = { release: ReleaseOrder, 
/**
 * A mailbox, in place of the way by which the case came.
 */
via: ChannelName | null, 
/**
 * How many messages of the conversation the agent has read. `None` for those before the draft.
 */
seen: number | null, };

export type SenderCheck = "passed" | "failed";

export type SendingView = { 
/**
 * The ways by which a reply can go. The first needs no choosing, if `has_default`.
 */
ways: Array<Way>, has_default: boolean, 
/**
 * How many messages the conversation has, for `SendOrder::seen`.
 */
messages: number, 
/**
 * Somebody has written since the draft.
 */
draft_is_behind: boolean, 
/**
 * What a colleague has answered since the customer last wrote.
 */
colleagues_reply: string | null, sender_failed: boolean, about_something_else: boolean, ticket_solved: boolean, };

export type Sentence = { text: string, about: Array<PaymentId>, };

export type Service = "anthropic" | "stripe" | "slack";

export type Settlement = "sent" | "resend" | "take_back";

export type ShownRemedy = { case: CaseId, 
/**
 * In the order in which they are sent.
 */
shown: Array<WriteId>, left_out: Array<WriteId>, };

export type ShownReply = { case: CaseId, text: string, };

export type Signal = { "kind": "changed" } | { "kind": "closing" } | { "kind": "failed", error: DeskError, };

export type Skipped = { file: string, 
/**
 * Where the row or the message begins.
 */
line: number, reason: string, };

export type Source = { "kind": "call", call: CallId, } | { "kind": "host" };

export type Spread = { count: number, total: number, 
/**
 * By nearest rank.
 */
median: number | null, p90: number | null, bars: Array<Count>, };

export type Status = { workspace: WorkspaceStatus | null, 
/**
 * Why the workspace could not be opened.
 */
fault: string | null, has_live: boolean, };

export type Step = { 
/**
 * The event behind it.
 */
seq: number, at: Time, by: Name | null, 
/**
 * Who drove at the time, once a conversation had begun.
 */
driver: Driver | null, voice: Voice, tone: Tone, title: string, 
/**
 * A few words of the host's that go beside the title.
 */
detail: string | null, 
/**
 * `detail` is for an engineer.
 */
technical: boolean, 
/**
 * The words of whoever `voice` names.
 */
quote: string | null, 
/**
 * The write that was proposed here, whose card belongs at this place.
 */
write: WriteId | null, 
/**
 * What came with the customer's words, if they were imported.
 */
envelope: Envelope | null, };

export type StopCause = "refusal" | "truncated" | "context" | "protocol" | "provider" | "budget" | "no_progress" | "incomplete" | "reply_blocked" | "driver_asked" | "cancelled" | "refund_failed" | "cancellation_undone";

export type StopView = { reason: StopCause, detail: string, 
/**
 * `detail` is for an engineer.
 */
technical: boolean, title: string, 
/**
 * Whether money moved.
 */
money: string, advice: string, };

export type StrayRefund = { refund: RefundId, payment: PaymentId, };

export type Strength = "strong" | "weak";

export type Subject = string;

export type SubscriptionView = { id: string, account: AccountName, provider: ProviderKind, 
/**
 * The provider's own word, such as `past_due`.
 */
status: string, 
/**
 * It is set to stop, and will not renew.
 */
ending: boolean, 
/**
 * Of each renewal, before tax and discounts. `None` where it goes by use.
 */
amount: number | null, currency: Currency | null, shown: string | null, 
/**
 * Such as "month" or "3 months".
 */
interval: string | null, 
/**
 * The shop's name for it: free text.
 */
plan: string | null, started: Time, quantity: number, period_ends: Time | null, 
/**
 * It will renew, and is being collected.
 */
billing: boolean, 
/**
 * A schedule manages it, so it can only be cancelled at the provider.
 */
scheduled: boolean, unpaid: Array<UnpaidInvoice>, };

export type SuggestionReason = "look_alike" | "named_address" | "named_digits";

export type SuggestionView = { shown: string, why: string, 
/**
 * What to link, once the agent has made sure that it is the customer's.
 */
link: Target, payment: PaymentId, money: Money, created: Time, paid_with: string | null, billed: Email | null, reason: SuggestionReason, };

export type Sweep = { period: Period, 
/**
 * How many were made in the period.
 */
payments: number, 
/**
 * The strong findings, newest first.
 */
findings: Array<Swept>, 
/**
 * The weak ones, which may be two real purchases.
 */
possible: Array<Swept>, totals: Array<SweepTotal>, 
/**
 * What was not covered, and why.
 */
gaps: Array<string>, };

export type SweepTotal = { currency: Currency, decimals: number, findings: number, 
/**
 * What was taken too much, and has not been refunded.
 */
amount: number, held: number, };

export type SweepView = { 
/**
 * While it reads, or opens cases.
 */
progress: JobProgress | null, sweep: Sweep | null, read_at: Time | null, 
/**
 * Its findings have joined the incident, whose totals are newer than its own.
 */
joined: boolean, 
/**
 * Why the last step did not finish.
 */
error: DeskError | null, };

export type Swept = { 
/**
 * The first of its extra payments, by which it is chosen.
 */
id: PaymentId, title: string, email: Email | null, customer: CustomerId | null, 
/**
 * Of the payment `id`. Only those of two subscriptions can differ.
 */
amount: number, currency: Currency, decimals: number, 
/**
 * What was taken too much, and has not been refunded.
 */
extra: number, 
/**
 * What leftover holds reserve.
 */
held: number, 
/**
 * When its first and its last payment were made.
 */
first: Time, at: Time, 
/**
 * The case that already has it.
 */
case: CaseId | null, kind: FindingKind, 
/**
 * Oldest first, then by id.
 */
payments: Array<PaymentId>, 
/**
 * The payment that stands, where the others repeat it.
 */
keep: PaymentId | null, strength: Strength, 
/**
 * Short phrases for a person, such as "same card" or "42 s apart". Drivers trust them,
 * so they never quote a description or a reference.
 */
reasons: Array<string>, pattern?: Pattern | null, };

export type Target = { "kind": "payment", id: PaymentId, } | { "kind": "customer", id: CustomerId, } | { "kind": "address", email: Email, };

export type TeamView = { url: string, tls: boolean, 
/**
 * The Stripe account and mode, once a key has been used.
 */
account: string | null, 
/**
 * Each person's PostgreSQL login.
 */
logins: { [key in Name]: string }, 
/**
 * Who is running which case at this moment.
 */
running: { [key in CaseId]: Name }, };

export type Term = { from: string, until: string, };

export type TicketColumns = { email: string | null, message: string | null, subject: string | null, id: string | null, };

export type TicketSheet = { names: Array<string>, first_row: Array<string>, 
/**
 * Those that are recognised.
 */
columns: TicketColumns, };

export type TicketView = { number: string, url: string | null, };

export type TiedOut = { rows: number, totals: Array<Refunds>, 
/**
 * Rows whose settled amount and fee the provider did not give.
 */
without_settlement: number, 
/**
 * Whose rows those are, such as "Stripe and PayPal".
 */
without_settlement_at: string | null, lagging: Array<Lagging>, };

export type Time = string;

export type Tone = "plain" | "working" | "done" | "warning" | "failed";

export type Transcript = { 
/**
 * Its words have been erased, or left out of the export.
 */
erased: boolean, 
/**
 * The case as a whole.
 */
fields: Array<Labelled>, 
/**
 * One for each event.
 */
steps: Array<Moment>, 
/**
 * Empty once erased.
 */
email: Email, sampled: boolean, reviewed: boolean, 
/**
 * The finding, in plain words.
 */
headline: string | null, 
/**
 * Each flag, and the sample, in plain words.
 */
reasons: Array<string>, id: CaseId, opened: Time, updated: Time, state: CaseState, 
/**
 * Of the driver's latest answer.
 */
outcome: Outcome | null, 
/**
 * What the case was about, even if a refund has since put it right.
 */
finding: FindingKind | null, 
/**
 * Every stop, oldest first.
 */
stops: Array<StopCause>, flags: Array<Flag>, replies: number, 
/**
 * From the customer's first message to the first reply.
 */
seconds_to_reply: number | null, 
/**
 * A name for each reply, and for each approval.
 */
replied_by: Array<Name>, approved_by: Array<Name>, 
/**
 * When the duplicate that it was about was charged.
 */
duplicate_at: Time | null, 
/**
 * Each refund that the provider has, and that has not failed.
 */
refunded: Array<Money>, 
/**
 * Subscriptions that were cancelled or set to end, and invoices that were voided.
 */
cancelled: number, invoices_voided: number, 
/**
 * For each approved write, from its proposal to its last approval.
 */
seconds_to_approval: Array<number>, turns: number, 
/**
 * `None` when a model with no price was used.
 */
micro_usd: number | null, protocol_faults: number, failed_attempts: number, incomplete_answers: number, review: Review | null, };

export type UnpaidInvoice = { id: string, shown: string, };

export type Unread = { place: string, why: string, at: Time, };

export type UsageView = { turns: number, tool_calls: number, 
/**
 * `None` when a model with no price was used.
 */
usd: number | null, seconds: number, tokens: number, protocol_faults: number, failed_attempts: number, incomplete_answers: number, };

export type Verdict = "pass" | "review" | "block";

export type Verified = { signed: boolean, signer: Fingerprint | null, cases: number, 
/**
 * Those of the cases that lack their words.
 */
erased_cases: number, events: number, lines: number, 
/**
 * What was done to the file in transit, and did no harm.
 */
notes: Array<string>, workspace: string, mode: WorkspaceKind, exported_at: Time, exported_by: Name, 
/**
 * Every event's erasable part is left out.
 */
pseudonymised: boolean, 
/**
 * In hex. `None` in an unsigned bundle.
 */
public_key: string | null, };

export type VerifiedFact = { start: number, end: number, payments: Array<PaymentId>, };

export type Via = { kind: ViaKind, address: Email, 
/**
 * What a colleague wrote above the forward.
 */
note: string | null, };

export type ViaKind = "colleague" | "group" | "form";

export type Voice = "customer" | "driver" | "provider" | "person" | "host";

export type Way = { channel: ChannelName, kind: ChannelKind, 
/**
 * A mailbox's address.
 */
from: string | null, };

export type WorkspaceKind = "practice" | "live";

export type WorkspaceStatus = { mode: Mode, folder: string, driver: Driver, solo: boolean, people: Array<Person>, me: Me | null, 
/**
 * Who was signed in last.
 */
last: Name | null, 
/**
 * The address of the team's database. `people` is empty until someone signs in there.
 */
team: string | null, offline: boolean, };

export type WriteId = string;

export type WriteKind = "refund" | "void" | "cancel_subscription" | "void_invoice";

export type WriteState = "proposed" | "prepared" | "submitted" | "confirmed" | "unresolved" | "failed" | "abandoned" | "rejected" | "withdrawn";

export type WriteView = { id: WriteId, kind: WriteKind, 
/**
 * The payment, subscription or invoice that it acts on.
 */
subject: Subject, account: AccountName, provider: ProviderKind, payment: PaymentId | null, 
/**
 * Such as "refund of $49.00 on ch_…".
 */
description: string, cancellation: CancellationView | null, 
/**
 * The cancellation that has to go through first.
 */
after: WriteId | null, 
/**
 * "Approve all" leaves it out, since it has to be looked at in its case.
 */
only_in_its_case: boolean, amount: number, currency: Currency, state: WriteState, 
/**
 * It was confirmed, and somebody has since resumed the subscription.
 */
undone: boolean, 
/**
 * The places still to be filled. Empty unless the write is `proposed`.
 */
needs: Array<Place>, 
/**
 * For whoever is signed in.
 */
next: NextStep | null, editable: boolean, case: CaseId, email: Email, decimals: number, decimals_in_doubt: boolean, shown: string, card_words: string | null, 
/**
 * The payment that stands once this one is undone.
 */
keeps: PaymentId | null, kept_account: AccountName | null, kept_provider: ProviderKind | null, 
/**
 * What an approver has to know beforehand. Only while unsent.
 */
warnings: Array<string>, 
/**
 * The copies that could be refunded in its place. Only while unsent.
 */
other_copies: Array<PaymentId>, 
/**
 * The shop's order number: free text.
 */
order: string | null, 
/**
 * What the customer wrote after this was first proposed. "Approve all" leaves it out.
 */
new_words: Array<string>, 
/**
 * What the customer has paid on these payments, before and after. Only while unsent.
 */
paid_before: number | null, paid_after: number | null, reason: RefundReason | null, payer: Payer | null, 
/**
 * Its money was passed on: it has to be edited to say who pays before it can be approved.
 */
needs_payer: boolean, rule: Rule, rule_words: string, 
/**
 * The proposer's words. Unless `proposed_by` is set they are the driver's, and unverified.
 */
explanation: string, proposed_by: Name | null, proposed_at: Time, approvals: Array<ApprovalView>, 
/**
 * Who rejected or abandoned it, or matched it to a refund.
 */
decided_by: Name | null, attempts: Array<AttemptView>, 
/**
 * When it entered its state.
 */
since: Time, 
/**
 * Why it is in its state, where that needs saying.
 */
why: string | null, 
/**
 * It is approved and unfinished, and another desk is to send it.
 */
elsewhere: boolean, 
/**
 * The key at its desk may not write, so it waits for a supervisor's desk.
 */
passed_on: boolean, refund: RefundId | null, refund_status: RefundStatus | null, checked_at: Time | null, next_check: Time | null, 
/**
 * Refunds that a supervisor could match an unresolved write to.
 */
matchable_refunds: Array<RefundId>, 
/**
 * The customer's other refunds, newest first. Only while unsent.
 */
earlier_refunds: Array<EarlierRefund>, };

export type WrittenElsewhere = { case: CaseId, subject: Subject, payment: PaymentId | null, kind: WriteKind, shown: string, state: WriteState, 
/**
 * It has happened, and this case last read the payment before that.
 */
unread: boolean, };

export type Commands = {
  status: { input: Record<string, never>; output: Status };
  switch_workspace: { input: { kind: WorkspaceKind }; output: null };
  create_live: { input: { admin: string; passphrase: Secret }; output: null };
  create_team: { input: { database: Database; name: string; passphrase: Secret }; output: null };
  join_team: { input: { database: Database; name: string; passphrase: Secret }; output: null };
  move_to_team: { input: { database: Database; passphrase: Secret }; output: null };
  sign_in: { input: { name: string; passphrase: Secret | null }; output: null };
  lock: { input: Record<string, never>; output: null };
  touch: { input: Record<string, never>; output: null };
  note_unsaved: { input: { any: boolean }; output: null };
  close_window: { input: Record<string, never>; output: null };
  copy: { input: { text: string }; output: null };
  save_eml: { input: { id: CaseId }; output: string | null };
  release_to_file: { input: { id: CaseId; order: ReleaseOrder }; output: string | null };
  open_dashboard: { input: { id: CaseId; payment: PaymentId }; output: null };
  run: { input: { id: CaseId }; output: null };
  choose_bundle: { input: Record<string, never>; output: BundleView | null };
  given_bundle: { input: Record<string, never>; output: BundleView | null };
  close_bundle: { input: Record<string, never>; output: null };
  bundle_transcript: { input: { id: CaseId }; output: Transcript };
  bundle_case_at_step: { input: { id: CaseId; seq: number }; output: CaseAtStep };
  export: { input: { order: ExportOrder }; output: Exported | null };
  finance_file: { input: { dates: Dates }; output: TiedOut | null };
  withdraw_offer: { input: { offer: number }; output: null };
  stop_adding_channel: { input: Record<string, never>; output: null };
  parse_amount: { input: { typed: string; currency: Currency }; output: number };
  cases: { input: { query: CaseQuery }; output: Array<CaseRow> };
  counts: { input: Record<string, never>; output: Counts };
  case: { input: { id: CaseId }; output: CaseFile };
  event: { input: { id: CaseId; seq: number }; output: string };
  open_case: { input: { email: string; message: string }; output: CaseId };
  sender_of: { input: { message: string }; output: Email | null };
  say: { input: { id: CaseId; message: string }; output: null };
  instruct: { input: { id: CaseId; message: string }; output: null };
  retry: { input: { id: CaseId; driver: Driver | null }; output: null };
  choose_language: { input: { id: CaseId; language: Language }; output: null };
  extend_budget: { input: { id: CaseId }; output: null };
  note: { input: { id: CaseId; message: string }; output: null };
  assign: { input: { id: CaseId; person: string | null }; output: null };
  close: { input: { id: CaseId }; output: null };
  reopen: { input: { id: CaseId }; output: null };
  cancel: { input: { id: CaseId }; output: null };
  resume: { input: { id: CaseId }; output: null };
  refresh: { input: { id: CaseId }; output: null };
  readdress: { input: { id: CaseId; address: string; verified: string }; output: null };
  find_payments: { input: { last4: string; amount: string; currency: string; date: Day }; output: Array<PaymentView> };
  link: { input: { id: CaseId; typed: string; verified: string | null }; output: null };
  rule_out: { input: { id: CaseId; payment: PaymentId }; output: null };
  unlink: { input: { id: CaseId; target: Target }; output: null };
  write_log: { input: { search: string; limit: number }; output: Array<WriteView> };
  totals: { input: { writes: Array<WriteId> }; output: Array<string> };
  remedy_of: { input: { id: CaseId; going: Array<WriteId> }; output: RemedyView | null };
  propose: { input: { id: CaseId; write: NewWrite; explanation: string }; output: WriteView };
  edit: { input: { write: WriteId; amendment: Amendment }; output: WriteView };
  approve: { input: { remedy: ShownRemedy; solo_reason: string | null }; output: Array<WriteView> };
  approve_as: { input: { remedy: ShownRemedy; name: string; passphrase: Secret | null }; output: Array<WriteView> };
  reject: { input: { remedy: ShownRemedy; why: string }; output: null };
  keep_subscription: { input: { id: CaseId; subscription: Subject; at_period_end: boolean }; output: RemedyView };
  match_refund: { input: { write: WriteId; refund: RefundId }; output: WriteView };
  abandon: { input: { write: WriteId; why: string }; output: WriteView };
  take_over: { input: { write: WriteId }; output: WriteView };
  adopt: { input: { id: CaseId; refund: RefundId }; output: WriteView };
  reconcile: { input: Record<string, never>; output: Array<WriteView> };
  choose_files: { input: Record<string, never>; output: null };
  offer: { input: Record<string, never>; output: number | null };
  offered_files: { input: Record<string, never>; output: Array<OfferedFile> };
  import_files: { input: { choices: ImportChoices }; output: Imported };
  import_progress: { input: Record<string, never>; output: JobProgress | null };
  sweep: { input: Record<string, never>; output: SweepView };
  start_sweep: { input: { since: Day; until: Day | null }; output: null };
  cancel_sweep: { input: Record<string, never>; output: null };
  open_swept: { input: { chosen: Array<PaymentId>; investigate: boolean }; output: null };
  incident: { input: Record<string, never>; output: IncidentView | null };
  end_incident: { input: Record<string, never>; output: null };
  check_reply: { input: { id: CaseId; text: string }; output: Reply };
  sentences: { input: { id: CaseId }; output: Array<Sentence> };
  saved_replies: { input: Record<string, never>; output: { [key in string]: string } };
  holding_reply: { input: { id: CaseId }; output: string };
  preview: { input: { language: Language }; output: Reply };
  save_draft: { input: { id: CaseId; text: string }; output: null };
  release: { input: { id: CaseId; order: ReleaseOrder }; output: Reply };
  send: { input: { id: CaseId; order: SendOrder }; output: DeliveryView };
  settle: { input: { id: CaseId; settlement: Settlement }; output: DeliveryView };
  open_ticket: { input: { id: CaseId }; output: null };
  channel_health: { input: Record<string, never>; output: Array<ChannelStatus> };
  add_channel: { input: { channel: NewChannel; secret: Secret | null }; output: ChannelName };
  channel_source: { input: { name: ChannelName }; output: ChannelSource | null };
  remove_channel: { input: { name: string }; output: boolean };
  choose_ca_file: { input: Record<string, never>; output: CaFile | null };
  have_a_customer_write: { input: Record<string, never>; output: CaseId | null };
  guide: { input: Record<string, never>; output: Guide | null };
  dismiss_guide: { input: Record<string, never>; output: null };
  runnable_cases: { input: Record<string, never>; output: Array<CaseRow> };
  waiting_writes: { input: Record<string, never>; output: Array<WriteView> };
  ready_replies: { input: Record<string, never>; output: Array<ReadyReply> };
  filing: { input: Record<string, never>; output: FilingView };
  run_many: { input: { ids: Array<CaseId> }; output: null };
  approve_many: { input: { writes: Array<WriteId> }; output: null };
  release_many: { input: { replies: Array<ShownReply>; shared: string | null; format: ReplyFormat }; output: null };
  send_many: { input: { replies: Array<ShownReply>; shared: string | null; via: ChannelName | null }; output: null };
  send_batch: { input: { ids: Array<CaseId> }; output: null };
  job: { input: Record<string, never>; output: JobView | null };
  cancel_job: { input: Record<string, never>; output: null };
  dismiss_job: { input: Record<string, never>; output: null };
  batches: { input: Record<string, never>; output: Array<BatchView> };
  collect_batch: { input: { id: BatchId }; output: BatchView | null };
  batch_errors: { input: { id: BatchId; cases: Array<CaseId> }; output: { [key in CaseId]: string } };
  customers: { input: { ids: Array<string> }; output: { [key in string]: Customer } };
  cancel_batch: { input: { id: BatchId }; output: BatchView };
  review_queue: { input: { filter: QueueFilter; limit: number }; output: Queue };
  search_reviews: { input: { search: string; limit: number }; output: Queue };
  transcript: { input: { id: CaseId }; output: Transcript };
  case_at_step: { input: { id: CaseId; seq: number }; output: CaseAtStep };
  review: { input: { id: CaseId; score: number; comment: string }; output: null };
  comment_on_step: { input: { id: CaseId; seq: number; text: string }; output: null };
  report: { input: { dates: Dates }; output: Report };
  add_person: { input: { name: string; role: Role; passphrase: Secret | null }; output: null };
  change_role: { input: { name: string; role: Role }; output: null };
  set_disabled: { input: { name: string; disabled: boolean }; output: null };
  set_passphrase: { input: { name: string; passphrase: Secret }; output: null };
  change_passphrase: { input: { old: Secret; passphrase: Secret }; output: null };
  name_deputy: { input: { name: string; term: Term | null }; output: null };
  settings: { input: Record<string, never>; output: { [key in string]: string } };
  set_setting: { input: { key: string; value: string }; output: null };
  accounts: { input: Record<string, never>; output: Array<AccountStatus> };
  add_account: { input: { account: NewAccount; secret: Secret | null }; output: AccountName };
  remove_account: { input: { name: string }; output: boolean };
  key_status: { input: Record<string, never>; output: Array<KeyStatus> };
  set_key: { input: { provider: Service; key: Secret }; output: null };
  remove_key: { input: { provider: Service }; output: null };
  team: { input: Record<string, never>; output: TeamView | null };
  bind_account: { input: Record<string, never>; output: string };
  models: { input: Record<string, never>; output: Array<ModelChoice> };
  doctor: { input: Record<string, never>; output: Array<Check> };
  back_up: { input: Record<string, never>; output: string | null };
  erasure_of: { input: { whose: string }; output: Erasure };
  erase: { input: { cases: Array<CaseId> }; output: null };
  inject: { input: { fault: string }; output: null };
  heal: { input: Record<string, never>; output: null };
};
