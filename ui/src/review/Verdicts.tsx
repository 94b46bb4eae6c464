import { Check, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { BundleView } from "../api/generated";
import { moment } from "../format/time";
import { count } from "../format/words";

const icons = { good: Check, plain: Info, warn: TriangleAlert, bad: TriangleAlert };

/** Only an intact bundle is opened at all. */
export function Verdicts({ bundle: { verified, replay } }: { bundle: BundleView }) {
  const { signer } = verified;
  const excused = replay.rules_changed + replay.erased > 0;
  return (
    <div className="tiles">
      <Verdict tone="good" title="Intact">
        {count(verified.cases, "case")} and {count(verified.events, "event")}, exported by{" "}
        {verified.exported_by} on {moment(verified.exported_at)}.{" "}
        {verified.pseudonymised && "Addresses, cards and words are left out. "}
        {verified.notes.join(" ")}
      </Verdict>
      {signer ? (
        <Verdict tone="plain" title="Signed">
          <code>{signer.replace(/.{4}\B/g, "$& ")}</code>
          <br />
          Compare this with the fingerprint that the desk gave you.
        </Verdict>
      ) : (
        <Verdict tone="warn" title="Unsigned">
          Nothing shows who wrote it, or rules out a rewrite.
        </Verdict>
      )}
      {replay.mismatches > 0 ? (
        <Verdict tone="bad" title="Replay mismatch">
          {replay.mismatches} of {count(replay.decisions, "decision")} came out otherwise under the
          same rules. Those cases are listed first.
        </Verdict>
      ) : (
        <Verdict
          tone={excused ? "plain" : "good"}
          title={replay.method === "audited" ? "No mismatch in audit" : "No mismatch in replay"}
        >
          {replay.method !== "audited" && `${count(replay.decisions, "decision")} made again. `}
          {replay.rules_changed > 0 &&
            `${replay.rules_changed} were made under earlier rules, and were audited instead: each refund or other change was approved as policy asked, sent once, and as it was shown. `}
          {replay.erased > 0 && `${replay.erased} rest on erased words, and were not checked.`}
        </Verdict>
      )}
    </div>
  );
}

function Verdict(props: { tone: keyof typeof icons; title: string; children: ReactNode }) {
  const Icon = icons[props.tone];
  return (
    <section className="card card-part stack tight verdict-card" data-tone={props.tone}>
      <h3 className="row">
        <Icon />
        {props.title}
      </h3>
      <p className="soft">{props.children}</p>
    </section>
  );
}
