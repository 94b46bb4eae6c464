import type {
  CaseFile,
  CaseRow,
  CaseView,
  Me,
  ReadyReply,
  RemedyView,
  SendingView,
  Step,
  SubscriptionView,
  WorkspaceStatus,
  WriteView,
} from "../../src/api/generated";

export const AT = "2026-06-15T12:00:00Z";

export const addressOf = (customer: string) => `${customer}@example.com`;

export function me(name: string, more: Partial<Me> = {}): Me {
  const duties = { works: true, supervises: false, reviews: false, administers: false };
  return { name, role: "agent", ...duties, ...more };
}

export function workspace(more: Partial<WorkspaceStatus> = {}): WorkspaceStatus {
  const person = { role: "agent", disabled: false, deputy: null, wrong_passphrases: 0 } as const;
  return {
    mode: "test",
    folder: "workspace",
    driver: "playbook",
    solo: false,
    people: ["ada", "gil"].map((name) => ({ name, ...person })),
    me: me("ada"),
    last: "ada",
    team: null,
    offline: false,
    ...more,
  };
}

/** A refund of $49.00 that waits for one agent. */
export function write(id: string, customer: string, more: Partial<WriteView> = {}): WriteView {
  return {
    account: "stripe",
    provider: "stripe",
    kept_account: "stripe",
    kept_provider: "stripe",
    warnings: [],
    id,
    kind: "refund",
    subject: `ch_${id}`,
    payment: `ch_${id}`,
    description: `refund of $49.00 on ch_${id}`,
    cancellation: null,
    after: null,
    only_in_its_case: false,
    amount: 4900,
    currency: "usd",
    state: "proposed",
    undone: false,
    needs: ["agent"],
    next: { kind: "approve" },
    editable: true,
    case: `case_${customer}`,
    email: addressOf(customer),
    decimals: 2,
    decimals_in_doubt: false,
    shown: "$49.00",
    card_words: "Visa ending 4242",
    keeps: "ch_first",
    paid_before: 9800,
    paid_after: 4900,
    reason: "duplicate",
    payer: null,
    needs_payer: false,
    rule: { kind: "within_limit", limit: 10000, earlier: 0 },
    rule_words: "An agent alone approves.",
    explanation: "It repeats the first.",
    proposed_by: null,
    proposed_at: AT,
    approvals: [],
    decided_by: null,
    attempts: [],
    since: AT,
    why: null,
    elsewhere: false,
    passed_on: false,
    refund: null,
    refund_status: null,
    checked_at: null,
    next_check: null,
    matchable_refunds: [],
    earlier_refunds: [],
    order: null,
    new_words: [],
    other_copies: [],
    ...more,
  };
}

export function row(customer: string, more: Partial<CaseRow> = {}): CaseRow {
  return {
    id: `case_${customer}`,
    state: "open",
    email: addressOf(customer),
    attention: "agent",
    assignee: null,
    batch: null,
    finding: null,
    headline: null,
    preview: "Was I charged twice?",
    amount: null,
    currency: null,
    decimals: null,
    opened: AT,
    heard: AT,
    due_by: null,
    stop: null,
    channel: null,
    ticket: null,
    delivery: null,
    about_something_else: false,
    updated: AT,
    ...more,
  };
}

export function step(seq: number, more: Partial<Step> = {}): Step {
  const absent = { by: null, driver: null, detail: null, quote: null, write: null, envelope: null };
  return {
    seq,
    at: AT,
    voice: "driver",
    tone: "plain",
    technical: false,
    title: "A step",
    ...absent,
    ...more,
  };
}

export function subscription(id: string, more: Partial<SubscriptionView> = {}): SubscriptionView {
  const price = { amount: 3000, currency: "usd", shown: "$30.00", interval: "month", quantity: 1 };
  const standing = { status: "active", ending: false, billing: true, scheduled: false, unpaid: [] };
  const place = { id, account: "stripe", provider: "stripe" } as const;
  return { ...place, plan: "Studio", started: AT, period_ends: AT, ...price, ...standing, ...more };
}

function remedyOf(all: WriteView[]): RemedyView | null {
  const writes = all.filter(({ state }) => state === "proposed" || state === "prepared");
  const [first] = writes;
  return first ? { writes, totals: ["the whole"], needs: first.needs, next: first.next } : null;
}

/** One message, and no way to send. */
export function sending(more: Partial<SendingView> = {}): SendingView {
  const news = { messages: 1, draft_is_behind: false, colleagues_reply: null };
  const signs = { sender_failed: false, about_something_else: false, ticket_solved: false };
  return { ways: [], has_default: false, ...news, ...signs, ...more };
}

/** Each of its writes has a step. */
export function caseFile(customer: string, more: Partial<CaseView> = {}): CaseFile {
  const meter = { turns: 1, tool_calls: 1, usd: 0, seconds: 1, tokens: 1 };
  const view: CaseView = {
    id: `case_${customer}`,
    email: addressOf(customer),
    state: "open",
    stop: null,
    payments: [],
    findings: [],
    writes: [],
    outcome: null,
    summary: null,
    open_questions: [],
    reply: null,
    usage: { ...meter, protocol_faults: 0, failed_attempts: 0, incomplete_answers: 0 },
    has_draft: false,
    draft_edited_by: null,
    replaced_draft: null,
    released: [],
    channel: null,
    ticket: null,
    deliveries: [],
    sending: sending(),
    recipient: addressOf(customer),
    after_release: "close",
    holding_only: false,
    wants_resuming: false,
    resumable: false,
    language: "en",
    stranded: false,
    lookup: { completeness: "complete", since: null, gaps: [], accounts: [] },
    links: [],
    envelopes: [],
    swept: false,
    writes_suspended: null,
    stray_refunds: [],
    driver: "playbook",
    batch: null,
    budget: { used: meter, allowed: meter },
    assignee: null,
    opened: AT,
    updated: AT,
    erased: false,
    subscriptions: [],
    disputes: [],
    remedy: remedyOf(more.writes ?? []),
    suggestions: [],
    why_open: [],
    written_elsewhere: [],
    ...more,
  };
  return { view, steps: view.writes.map(({ id }, place) => step(place + 1, { write: id })) };
}

export function readyReply(customer: string, more: Partial<ReadyReply> = {}): ReadyReply {
  return {
    case: `case_${customer}`,
    to: addressOf(customer),
    headline: null,
    question: "Was I charged twice?",
    text: "Hello",
    verdict: "pass",
    releasable: true,
    language: "en",
    why_open: [],
    only_if_named: false,
    channel: null,
    ticket: null,
    own_look: null,
    ...more,
  };
}
