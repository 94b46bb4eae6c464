import { Check, Dot, LoaderCircle, TriangleAlert, X } from "lucide-react";
import { Button } from "react-aria-components";
import type { CaseView, Step } from "../api/generated";
import { clock, moment } from "../format/time";
import { drivers, shortId } from "../format/words";
import { Attachments, Heading } from "../import/Envelope";
import { dialog } from "../kit/dialogs";
import { Prose } from "../kit/Prose";
import { Technical } from "../kit/Technical";
import { RecordSheet } from "./dialogs";

export const marks = {
  plain: [Dot, "plain"],
  working: [LoaderCircle, "plain"],
  done: [Check, "good"],
  warning: [TriangleAlert, "warn"],
  failed: [X, "bad"],
} as const;

export function CustomerMessage({ step, pinned }: { step: Step; pinned?: boolean }) {
  return (
    // Pinned, it scrolls, so the keyboard must reach it.
    <div className="customer" tabIndex={pinned ? 0 : undefined}>
      <p className="row">
        <strong className="grow">{step.title}</strong>
        <time className="small" dateTime={step.at}>
          {moment(step.at)}
        </time>
      </p>
      {step.envelope && <Heading envelope={step.envelope} takenIn={step.at} />}
      {step.quote === "" ? (
        <p className="soft">No words are kept.</p>
      ) : (
        <Prose text={step.quote ?? ""} />
      )}
      {step.envelope && <Attachments envelope={step.envelope} />}
    </div>
  );
}

export function StepLine({ view, step }: { view: CaseView; step: Step }) {
  const [Mark, tone] = marks[step.tone];
  const speaker = {
    customer: null,
    host: null,
    provider: "Payments",
    driver: drivers[step.driver ?? view.driver],
    person: step.by,
  }[step.voice];
  const brief = (text: string) =>
    step.voice === "provider" ? text.replace(/\b[a-z]+_\w+/g, shortId) : text;
  return (
    <div className="step" data-tone={tone} data-voice={step.voice}>
      <Mark />
      <div className="grow">
        <p>
          {brief(step.title)}{" "}
          {step.detail && !step.technical && (
            <span className="soft step-detail">{brief(step.detail)}</span>
          )}
        </p>
        {step.detail && step.technical && (
          <Technical>
            <p className="soft">{step.detail}</p>
          </Technical>
        )}
        {step.quote && (
          <blockquote>
            <Prose text={step.quote} />
          </blockquote>
        )}
      </div>
      <Button
        className="small step-record"
        onPress={() => dialog.open(<RecordSheet id={view.id} step={step} />)}
      >
        {speaker && `${speaker} · `}
        <time dateTime={step.at} title={`${moment(step.at)}. Show the record.`}>
          {clock(step.at)}
        </time>
      </Button>
    </div>
  );
}
