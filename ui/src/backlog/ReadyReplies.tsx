import { Check, CircleHelp, MailCheck, TriangleAlert } from "lucide-react";
import { useDesk } from "../api/desk";
import type { ReadyReply } from "../api/generated";
import { useWorkspace } from "../app/context";
import { CaseLink } from "../case/CaseLink";
import { useChannels } from "../channels/health";
import type { Look } from "../format/words";
import { Badge } from "../kit/Badge";
import { Button } from "../kit/Button";
import { dialog } from "../kit/dialogs";
import { NextButton } from "../kit/NextButton";
import { Notice } from "../kit/Notice";
import { type Layout, PickTable } from "../kit/PickTable";
import { Empty, Loaded } from "../kit/States";
import { FileDialog, replies, SendDialog } from "./replyDialogs";
import { type Scope, within } from "./scope";

function lookOf({ verdict, to, only_if_named, own_look }: ReadyReply): Look {
  if (verdict === "block") return { words: "Blocked", tone: "bad", icon: TriangleAlert };
  if (!to) return { words: "No address", tone: "warn", icon: CircleHelp };
  if (verdict === "review") return { words: "Needs review", tone: "warn", icon: CircleHelp };
  if (own_look) return { words: "Open it first", tone: "warn", icon: CircleHelp };
  if (only_if_named) return { words: "Still open", tone: "warn", icon: CircleHelp };
  return { words: "Passes", tone: "good", icon: Check };
}

const layout: Layout<ReadyReply> = {
  label: "Ready replies",
  idOf: (reply) =>
    `${reply.case} ${reply.to} ${reply.only_if_named} ${reply.own_look} ${reply.text}`,
  nameOf: (reply) => reply.to ?? reply.case,
  mayPick: (reply) => reply.releasable,
  onlyByItself: (reply) => reply.only_if_named || reply.own_look !== null,
  columns: [
    {
      title: "To",
      width: "22%",
      cell: (reply) => (
        <>
          <CaseLink id={reply.case}>{reply.to ?? reply.case}</CaseLink>
          <p className="small clip">{reply.headline}</p>
        </>
      ),
    },
    {
      title: "Question and reply",
      cell: ({ question, text, why_open, own_look }) => (
        <>
          <details className="exchange">
            <summary>
              <span className="question" dir="auto">
                {question ?? "They have not written."}
              </span>
              <span dir="auto">{text}</span>
            </summary>
          </details>
          {(own_look || why_open.length > 0) && (
            <p className="row-caution" data-tone="warn">
              {own_look && `Not sent with others: ${own_look} `}
              {why_open.join(" ")}
            </p>
          )}
        </>
      ),
    },
    { title: "Check", width: "124px", cell: (reply) => <Badge bare look={lookOf(reply)} /> },
  ],
};

export function ReadyReplies({ only }: Scope) {
  const { me } = useWorkspace();
  const filing = useDesk("filing", {}).data;
  // What is left after sending was left out on purpose, or refused.
  const afterSending = useDesk("job", {}).data?.end?.kind === "deliveries";
  const save = () => dialog.open(<FileDialog picked={[]} />);
  const again = me.works && filing?.saved_before && filing.unsaved === 0 && (
    <Button kind="quiet" run={save}>
      Save the last file again…
    </Button>
  );
  return (
    <>
      {me.works && !!filing?.unsaved && (
        <div className="pick-bar">
          <Notice tone="warn">
            <p>Saving was interrupted: {replies(filing.unsaved)} on record, and no file.</p>
            <Button kind="link" run={save}>
              Save the file now…
            </Button>
          </Notice>
        </div>
      )}
      <Loaded query={useDesk("ready_replies", {})}>
        {(all) => {
          const rows = within(all, only, (reply) => reply.case);
          return rows.length === 0 ? (
            <Empty icon={MailCheck} title="No reply is ready">
              <p>
                Replies that pass the check can be sent together from here, or saved in one file.
              </p>
              {again}
            </Empty>
          ) : (
            <PickTable layout={layout} rows={rows} ticked={afterSending ? undefined : "at first"}>
              {(picked) => (
                <>
                  <p className="grow soft">
                    Only those that pass the check can be chosen. Click one to read it all.
                  </p>
                  {again}
                  <Actions picked={picked} />
                </>
              )}
            </PickTable>
          );
        }}
      </Loaded>
    </>
  );
}

function Actions({ picked }: { picked: ReadyReply[] }) {
  const { me } = useWorkspace();
  const channels = useChannels().data ?? [];
  const mailboxes = channels.filter(({ kind }) => kind === "mailbox");
  const going = picked.filter((it) => !it.own_look && (it.channel || mailboxes.length > 0));
  const save = {
    disabled: !me.works || picked.length === 0,
    run: () => dialog.open(<FileDialog picked={picked} />),
  };
  const saveWords = `Save ${replies(picked.length)} to a file…`;
  if (channels.length === 0) return <NextButton words={saveWords} {...save} />;
  return (
    <>
      <Button {...save}>{saveWords}</Button>
      <NextButton
        words={`Send ${replies(going.length)}…`}
        disabled={!me.works || going.length === 0}
        run={() => dialog.open(<SendDialog picked={going} mailboxes={mailboxes} />)}
      />
    </>
  );
}
