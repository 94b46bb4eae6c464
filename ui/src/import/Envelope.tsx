import { Paperclip } from "lucide-react";
import type { Envelope, ViaKind } from "../api/generated";
import { moment } from "../format/time";
import "./import.css";

/** A message that was taken in this soon needs only the one time. */
const SOON_MS = 300_000;

const size = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

const routes: Record<ViaKind, string> = {
  colleague: "Forwarded by",
  group: "Through the group",
  form: "From the contact form at",
};

export function Heading({ envelope, takenIn }: { envelope: Envelope; takenIn: string }) {
  const { subject, ticket, author, sent, via, channel } = envelope;
  const isOld = !!sent && Math.abs(Date.parse(takenIn) - Date.parse(sent)) > SOON_MS;
  const facts = [
    ticket && `Ticket ${ticket}`,
    isOld && `Sent ${moment(sent)}`,
    channel && `Came through ${channel}`,
    via && `${routes[via.kind]} ${via.address}`,
    author && `From ${author}, who asks for replies to go to another address`,
  ].filter(Boolean);
  return (
    <div>
      {subject && (
        <p className="mail-subject" dir="auto">
          {subject}
        </p>
      )}
      <p className="small">{facts.join(" · ")}</p>
      {via?.note && (
        <p className="small prose">
          Your colleague added: <q dir="auto">{via.note}</q>
        </p>
      )}
    </div>
  );
}

export function Attachments({ envelope: { attachments } }: { envelope: Envelope }) {
  if (attachments.length === 0) return null;
  const files = attachments.map(({ name, bytes }) => `${name} (${size(bytes)})`);
  return (
    <p className="row small">
      <Paperclip />
      <span>
        <bdi>{files.join(", ")}</bdi> · not kept, and not sent to Claude
      </span>
    </p>
  );
}
