import { Check, Clock, Plus, TriangleAlert, Unplug } from "lucide-react";
import { act, call, probeAgain } from "../api/desk";
import type { ChannelStatus } from "../api/generated";
import { useWorkspace } from "../app/context";
import { moment } from "../format/time";
import { count, type Look } from "../format/words";
import { Age } from "../kit/Age";
import { Badge } from "../kit/Badge";
import { Button } from "../kit/Button";
import { dialog, FormDialog } from "../kit/dialogs";
import { Notice } from "../kit/Notice";
import { Loaded } from "../kit/States";
import { toast } from "../kit/toasts";
import { Setting } from "../settings/Setting";
import { AddHelpdesk } from "./AddHelpdesk";
import { AddMailbox } from "./AddMailbox";
import { channelKinds, PRACTICE, useChannels } from "./health";

const additions = { mailbox: "Add a mailbox", zendesk: "Add Zendesk", intercom: "Add Intercom" };

async function add(kind: ChannelStatus["kind"], known?: ChannelStatus) {
  const source = known ? await call("channel_source", { name: known.name }) : null;
  dialog.open(
    kind === "mailbox" ? (
      <AddMailbox known={known} before={source?.kind === "mailbox" ? source : null} />
    ) : (
      <AddHelpdesk kind={kind} known={known} before={source?.kind === "mailbox" ? null : source} />
    ),
  );
}

export function Channels() {
  const { me, mode, team } = useWorkspace();
  // In a team, each person connects their own desk.
  const keeper = team ? me.works : me.administers;
  return (
    <>
      <p className="soft">
        Messages become cases, and replies go back the same way, while someone is signed in.
        {mode === "practice" && " A real mailbox or helpdesk needs a live workspace."}
      </p>
      <Loaded query={useChannels()}>
        {(channels) =>
          channels.length > 0 && (
            <ul className="rows" aria-label="Channels">
              {channels.map((it) => (
                <Channel key={it.name} channel={it} keeper={keeper && it.name !== PRACTICE} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {keeper && (
        <div className="row wrap">
          {(["mailbox", "zendesk", "intercom"] as const).map((kind) => (
            <Button key={kind} icon={Plus} run={() => add(kind)}>
              {additions[kind]}
            </Button>
          ))}
        </div>
      )}
      <Setting
        name="reply.per_minute"
        label="Replies a minute"
        hint="The most that go through one channel, when many are sent together."
      />
      <Setting
        name="helpdesk.ticket_url"
        label="Link for imported tickets"
        hint="A ticket's address up to its number, such as https://shop.zendesk.com/agent/tickets/"
      />
    </>
  );
}

function lookOf({ problem, connected, last_read }: ChannelStatus): Look {
  if (problem) return { words: "Not working", tone: "bad", icon: TriangleAlert };
  if (!connected) return { words: "Not connected at this desk", tone: "warn", icon: Unplug };
  if (!last_read) return { words: "Not read yet", tone: "plain", icon: Clock };
  return { words: "Working", tone: "good", icon: Check };
}

function Channel({ channel, keeper }: { channel: ChannelStatus; keeper: boolean }) {
  const { me } = useWorkspace();
  const { name, kind, place, last_read, problem, connected, waiting, unread } = channel;
  const facts = [
    name === PRACTICE ? "A made-up mailbox. Nothing really leaves it" : channelKinds[kind],
    place,
    channel.sets_status && "sets each ticket's status",
    channel.leaves_notes && "leaves notes",
  ];
  return (
    <li className="stack tight">
      <div className="row">
        <strong className="clip">{name}</strong>
        <Badge look={lookOf(channel)} />
        <span className="grow" />
        {keeper && (
          <Button run={() => add(kind, channel)}>
            {connected ? "Connect again…" : "Connect this desk…"}
          </Button>
        )}
        {keeper && (connected || me.administers) && (
          <Button label={`Remove ${name}`} run={() => dialog.open(<RemoveDialog name={name} />)}>
            Remove
          </Button>
        )}
      </div>
      <p className="soft">{facts.filter(Boolean).join(" · ")}</p>
      <p className="small">
        {last_read && (
          <>
            Last read <Age of={last_read} ago />.{" "}
          </>
        )}
        {waiting > 0 && `${count(waiting, "reply is", "replies are")} waiting to be sent.`}
      </p>
      {problem && <Notice tone="warn">{problem}</Notice>}
      {unread.length > 0 && (
        <details>
          <summary>{count(unread.length, "message")} opened no case this week</summary>
          <ul className="stack tight">
            {unread.map(({ place, why, at }) => (
              <li key={`${place} ${at}`}>
                Look at {place}. <span className="soft">{why}</span>{" "}
                <span className="small">{moment(at)}</span>
              </li>
            ))}
          </ul>
        </details>
      )}
    </li>
  );
}

function RemoveDialog({ name }: { name: string }) {
  const { me } = useWorkspace();
  async function remove() {
    const forAll = await act("remove_channel", { name }).finally(probeAgain);
    toast.done(`Removed ${name}${forAll ? "" : " from this desk"}. Its cases stay.`);
  }
  return (
    <FormDialog title={`Remove ${name}?`} action="Remove it" submit={remove}>
      <p>
        {me.administers
          ? "Nobody reads it any longer, and replies that wait for it are not sent. Its cases stay."
          : "This desk no longer reads it or sends through it. Your colleagues' desks go on."}
      </p>
    </FormDialog>
  );
}
