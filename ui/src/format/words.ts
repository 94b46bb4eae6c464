import {
  Ban,
  Check,
  CircleDashed,
  CircleHelp,
  Clock,
  Hand,
  Layers,
  LoaderCircle,
  type LucideIcon,
  Mail,
  MailCheck,
  Pause,
  Scale,
  TriangleAlert,
  Undo2,
  X,
} from "lucide-react";
import type {
  CaseState,
  DeliveryState,
  Driver,
  Payer,
  PaymentStatus,
  RefundReason,
  RefundStatus,
  Role,
  SubscriptionView,
  WriteState,
  WriteView,
} from "../api/generated";

export type Tone = "plain" | "accent" | "good" | "warn" | "bad";

/** A status is always words and a shape, never colour alone. */
export interface Look {
  words: string;
  tone: Tone;
  icon: LucideIcon;
}

export const caseStates: Record<CaseState, Look> = {
  open: { words: "Open", tone: "plain", icon: CircleDashed },
  running: { words: "Investigating", tone: "plain", icon: LoaderCircle },
  awaiting_approval: { words: "Needs approval", tone: "warn", icon: Hand },
  ready: { words: "Reply ready", tone: "accent", icon: MailCheck },
  awaiting_customer: { words: "With customer", tone: "plain", icon: Clock },
  escalated: { words: "Escalated", tone: "bad", icon: TriangleAlert },
  closed: { words: "Closed", tone: "good", icon: Check },
};

export const withSupervisor: Look = { words: "With supervisor", tone: "plain", icon: Clock };
export const inBatch: Look = { words: "In a batch", tone: "plain", icon: Layers };
export const otherMail: Look = { words: "Other mail", tone: "plain", icon: Mail };
export const withProvider: Look = { words: "Being carried out", tone: "warn", icon: Clock };

export const writeStates: Record<WriteState, Look> = {
  proposed: caseStates.awaiting_approval,
  prepared: { words: "Approved, not sent", tone: "warn", icon: Clock },
  submitted: { words: "Sending", tone: "plain", icon: LoaderCircle },
  confirmed: { words: "Confirmed", tone: "good", icon: Check },
  unresolved: { words: "Outcome unknown", tone: "bad", icon: CircleHelp },
  failed: { words: "Failed", tone: "bad", icon: X },
  abandoned: { words: "Abandoned", tone: "warn", icon: TriangleAlert },
  rejected: { words: "Rejected", tone: "plain", icon: Ban },
  withdrawn: { words: "Withdrawn", tone: "plain", icon: Undo2 },
};

/** What a provider once confirmed may have come to nothing since. */
export function stateOf({ state, undone, refund_status }: WriteView): Look {
  if (undone) return { words: "Undone since", tone: "bad", icon: Undo2 };
  const failed = state === "confirmed" && refund_status === "failed";
  return failed ? { ...writeStates.failed, words: "Failed since" } : writeStates[state];
}

/** The words come from Rust, with the payment. */
export const paymentStatuses: Record<PaymentStatus, Omit<Look, "words">> = {
  authorized: { tone: "warn", icon: Pause },
  voided: { tone: "plain", icon: Ban },
  expired: { tone: "plain", icon: Ban },
  processing: { tone: "warn", icon: Clock },
  failed: { tone: "plain", icon: X },
  settled: { tone: "good", icon: Check },
  partly_refunded: { tone: "accent", icon: Undo2 },
  refunded: { tone: "accent", icon: Undo2 },
  disputed: { tone: "bad", icon: Scale },
  unknown: { tone: "bad", icon: CircleHelp },
};

export const refundStatuses: Record<RefundStatus, string> = {
  pending: "on its way",
  requires_action: "waiting for the customer",
  succeeded: "completed",
  failed: "failed",
  canceled: "cancelled",
  unknown: "state unknown",
};

export const writeKinds: Record<WriteView["kind"], string> = {
  refund: "Refund",
  void: "Hold release",
  cancel_subscription: "Cancellation",
  void_invoice: "Invoice void",
};

/** What each kind acts on. */
export const subjects: Record<WriteView["kind"], string> = {
  refund: "Payment",
  void: "Hold",
  cancel_subscription: "Subscription",
  void_invoice: "Invoice",
};

export function priceOf({ shown, interval }: SubscriptionView) {
  if (!shown) return "No fixed price";
  return interval ? `${shown} every ${interval}` : shown;
}

export const drivers: Record<Driver, string> = { claude: "Claude", playbook: "Built-in rules" };

export const roles: Record<Role, string> = {
  agent: "Agent",
  supervisor: "Supervisor",
  reviewer: "Reviewer",
  admin: "Admin",
  service: "Service",
};

export const deliveryStates: Record<DeliveryState, Look> = {
  queued: { words: "Waiting to be sent", tone: "warn", icon: Clock },
  sending: { words: "Being sent", tone: "plain", icon: LoaderCircle },
  sent: { words: "Sent", tone: "good", icon: Check },
  unknown: { words: "May not have been sent", tone: "bad", icon: CircleHelp },
  failed: { words: "Not sent", tone: "bad", icon: X },
  bounced: { words: "Bounced", tone: "bad", icon: Undo2 },
  withdrawn: { words: "Taken back", tone: "plain", icon: Undo2 },
};

export const reasons: Record<RefundReason, string> = {
  duplicate: "Duplicate",
  requested_by_customer: "Requested by the customer",
};

export const payers: Record<Payer, string> = {
  platform: "The platform",
  connected_account: "The connected account",
  both: "The connected account, with the platform's fee returned",
};

export function count(number: number, noun: string, plural = `${noun}s`) {
  return `${number} ${number === 1 ? noun : plural}`;
}

export const ticketWords = (number: string) => `#${number.replace(/^#/, "")}`;

/** Enough of an id to tell it from its neighbours: `ch_…6kL9`. */
export function shortId(id: string) {
  return id.length > 12 ? `${id.slice(0, id.indexOf("_") + 1)}…${id.slice(-5)}` : id;
}
