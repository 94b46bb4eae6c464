import type { CaseView } from "../api/generated";
import { Notice } from "../kit/Notice";
import { CommandButton } from "./CommandButton";
import type { CaseCommands } from "./caseCommands";

/** What an agent has to know about the way a message came, one notice each. */
export function arrivalNotices(view: CaseView, commands: CaseCommands) {
  if (view.state === "closed" || view.erased) return [];
  const { sender_failed, about_something_else, ticket_solved } = view.sending;
  return [
    lacksAddress(view) && (
      <Notice key="address" tone="warn">
        <strong>This ticket has no address</strong>
        <p>Payments are found by the customer's email address, so ask for it in the helpdesk.</p>
        <div className="row">
          <CommandButton command={commands.readdress} kind="strong" />
        </div>
      </Notice>
    ),
    sender_failed && (
      <Notice key="sender" tone="warn">
        <strong>The sender's address may be forged</strong>
        {view.channel?.ticket ? (
          <p>Anyone can give {view.email} in a chat, so answer by mail and not in the ticket.</p>
        ) : (
          <p>The mail failed the check of its sender, so {view.email} may not have written it.</p>
        )}
      </Notice>
    ),
    about_something_else && (
      <Notice key="subject">
        <strong>This does not seem to be about a payment</strong>
        <p>Dismissing it sends nothing, and leaves it in your mailbox or helpdesk.</p>
        <div className="row">
          <CommandButton command={commands.dismiss} kind="strong" />
        </div>
      </Notice>
    ),
    ticket_solved && <Notice key="solved">The ticket has been solved in the helpdesk.</Notice>,
  ].filter(Boolean);
}

export const lacksAddress = ({ channel, email }: CaseView) => channel !== null && !email;
