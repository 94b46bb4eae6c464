import { CircleHelp, OctagonX } from "lucide-react";
import { Button as AriaButton } from "react-aria-components";
import type { Problem, Reply } from "../api/generated";
import { Button } from "../kit/Button";
import { Tick } from "../kit/fields";
import { spanOf } from "./marks";

interface Props {
  reply: Reply;
  current: boolean;
  confirmed: string[];
  onConfirm: (sentences: string[]) => void;
  /** Selects a span of the text and, given a fix, replaces it. */
  onPick: (span: [number, number], fix?: string) => void;
}

export function Problems({ reply, current, confirmed, onConfirm, onPick }: Props) {
  if (reply.problems.length === 0) return null;
  const gravest = reply.problems.toSorted((a, b) => a.verdict.localeCompare(b.verdict));
  const pick = (problem: Problem, fix?: string) =>
    current && onPick(spanOf(reply.text, problem), fix);
  return (
    <ul className="problems" aria-label="Problems" aria-busy={!current}>
      {gravest.map((problem) => {
        const { kind, start, end, sentence, fix } = problem;
        const blocks = problem.verdict === "block";
        const others = confirmed.filter((it) => it !== sentence);
        return (
          <li key={`${kind} ${start} ${end}`} data-tone={blocks ? "bad" : "warn"}>
            {blocks ? <OctagonX /> : <CircleHelp />}
            <div className="grow stack tight">
              <AriaButton onPress={() => pick(problem)}>{problem.message}</AriaButton>
              {fix !== null && (
                <Button kind="link" run={() => pick(problem, fix)}>
                  {fix ? `Change to “${fix}”` : "Remove it"}
                </Button>
              )}
              {!blocks && (
                <Tick
                  checked={confirmed.includes(sentence)}
                  onChange={(checked) => onConfirm(checked ? [...others, sentence] : others)}
                >
                  I confirm: <q dir="auto">{sentence}</q>
                </Tick>
              )}
            </div>
          </li>
        );
      })}
    </ul>
  );
}
