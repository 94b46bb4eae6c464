import { FlaskConical, GraduationCap, KeyRound, Radio, Unplug } from "lucide-react";
import type { WorkspaceStatus } from "../api/generated";

const modes = {
  practice: [
    GraduationCap,
    "Practice",
    "Made-up payments, or imported ones. No money moves, and no customer is written to.",
  ],
  test: [FlaskConical, "Test", "Test payments. No real money moves."],
  live: [Radio, "Live", "Approved refunds move real money."],
  no_key: [KeyRound, "Not connected", "Add Stripe or PayPal in Settings, Accounts."],
  unread: [KeyRound, "Key not read yet", "The keyring is asked when the Stripe key is needed."],
} as const;

export function OfflineBand() {
  return (
    <div className="band" data-mode="offline" role="alert">
      <Unplug />
      <strong>Offline</strong>
      <span>
        The team's database cannot be reached. Nothing is sent, and your draft is kept until it is
        back.
      </span>
      <span className="push">Reconnecting…</span>
    </div>
  );
}

export function ModeBand({ workspace }: { workspace: WorkspaceStatus }) {
  const [Icon, name, meaning] = modes[workspace.mode];
  return (
    <header className="band" data-mode={workspace.mode}>
      <Icon />
      <strong>{name}</strong>
      <span>{meaning}</span>
      <span className="push">
        {workspace.driver === "claude"
          ? "Claude drafts the replies"
          : "Built-in rules draft the replies"}
      </span>
    </header>
  );
}
