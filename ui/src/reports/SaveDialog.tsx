import { type ReactNode, useState } from "react";
import type { Dates } from "../api/generated";
import { Button } from "../kit/Button";
import { DayRange } from "../kit/DayField";
import { dialog, Sheet } from "../kit/dialogs";
import { Form } from "../kit/Form";
import { Choice } from "../kit/fields";
import { datesOf, type Period, periods } from "./periods";

interface Props<T> {
  title: string;
  /** Left out where the file is not of a period. */
  period?: { label: string; initial: Period; offered?: Period[] };
  /** It gives `null` if no file was chosen. */
  save: (dates: Dates, field: (name: string) => string) => Promise<T | null>;
  receipt: (saved: T) => ReactNode;
  children?: ReactNode;
}

/** Asks for a period, has the system ask for a file, and then says what was saved. */
export function SaveDialog<T>({ title, period, save, receipt, children }: Props<T>) {
  const [chosen, choose] = useState<Period | "between">(period?.initial ?? "ever");
  const [saved, setSaved] = useState<T | null>(null);
  const offered = period?.offered ?? (Object.keys(periods) as Period[]);
  const named = Object.fromEntries(offered.map((id) => [id, periods[id]]));
  const options = { ...named, between: "Between two dates" } as Record<typeof chosen, string>;
  async function submit(field: (name: string) => string) {
    const dates =
      chosen === "between" ? { since: field("since"), until: field("until") } : datesOf(chosen);
    setSaved(await save(dates, field));
  }
  return (
    <Sheet title={title}>
      {saved ? (
        <div className="stack" role="status">
          {receipt(saved)}
          <div className="row form-buttons">
            <Button run={dialog.close} ref={(button) => button?.focus()}>
              Done
            </Button>
          </div>
        </div>
      ) : (
        <Form
          action="Choose a file…"
          submit={submit}
          beside={<Button run={dialog.close}>Cancel</Button>}
        >
          {period && (
            <Choice
              label={period.label}
              options={options}
              value={chosen}
              onChange={choose}
              autoFocus
            />
          )}
          {chosen === "between" && <DayRange />}
          {children}
        </Form>
      )}
    </Sheet>
  );
}
