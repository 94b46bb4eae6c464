import { Paperclip } from "lucide-react";
import type { Envelope } from "../api/generated";
import { moment } from "../format/time";
import "./import.css";

const size = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

export function Heading({ envelope: { subject, ticket, author, sent } }: { envelope: Envelope }) {
  const facts = [
    ticket && `Ticket ${ticket}`,
    sent && `Sent ${moment(sent)}`,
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
