import { ChevronUp, Copy, Download } from "lucide-react";
import { useRef, useState } from "react";
import { act } from "../api/desk";
import type { AfterRelease, CaseView } from "../api/generated";
import { useCommands } from "../commands/registry";
import { keysFor } from "../commands/shortcuts";
import { Button } from "../kit/Button";
import { copy } from "../kit/copy";
import { Choice } from "../kit/fields";
import { Menu } from "../kit/Menu";
import { useSettled } from "../kit/useSettled";
import { saveEml } from "./Released";

const afterwards: Record<AfterRelease, string> = {
  close: "Then close",
  await_customer: "Then wait",
  keep_open: "Keep open",
};

interface Props {
  view: CaseView;
  order: { text: string; confirmed: string[] };
  allowed: boolean;
  saved: boolean;
  before: () => Promise<void>;
  onDone: () => void;
}

export function ReleaseBar({ view, order, allowed, saved, before, onDone }: Props) {
  const { id } = view;
  const [then, setThen] = useState<AfterRelease | null>(null);
  const [busy, setBusy] = useState(false);
  const row = useRef<HTMLDivElement>(null);
  const ready = useSettled(row, id) && !busy;
  const possible = allowed && view.recipient !== null;
  async function release(deliver: (text: string) => Promise<unknown>) {
    if (!ready || !possible) return;
    setBusy(true);
    try {
      await before();
      const { text } = await act("release", { id, order: { ...order, then } });
      onDone();
      await deliver(text);
    } finally {
      setBusy(false);
    }
  }
  const andCopy = {
    title: "Release and copy",
    icon: Copy,
    keys: keysFor("release"),
    run: () => release((text) => copy(text, "Released and copied. Paste it into your helpdesk.")),
  };
  const andSave = {
    title: "Release and save as .eml…",
    icon: Download,
    run: () => release(() => saveEml(id)),
  };
  useCommands([possible && andCopy, possible && andSave]);
  const written = order.text.trim() !== "";
  return (
    <div ref={row} className="row release">
      {view.holding_only ? (
        <span className="small clip">A holding reply: the case stays open.</span>
      ) : (
        <Choice
          label="After release"
          unlabelled
          options={afterwards}
          value={then ?? view.after_release}
          onChange={setThen}
        />
      )}
      <span className="small grow clip">{written && (saved ? "Saved" : "Saving…")}</span>
      {written ? (
        <div className="split">
          <Button
            kind={view.holding_only ? "plain" : "strong"}
            keys={andCopy.keys}
            pending={!ready || !possible}
            run={andCopy.run}
          >
            {andCopy.title}
          </Button>
          <Menu commands={[andCopy, andSave]}>
            <Button
              kind={view.holding_only ? "plain" : "strong"}
              icon={ChevronUp}
              label="Ways to release"
              pending={!ready || !possible}
            />
          </Menu>
        </div>
      ) : (
        <Button run={() => before().then(onDone)}>Close the editor</Button>
      )}
    </div>
  );
}
