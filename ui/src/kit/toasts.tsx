import { Check, TriangleAlert, X } from "lucide-react";
import { messageOf } from "../api/desk";
import { IconButton } from "./Button";
import { store } from "./store";

const DONE_LASTS_MS = 4000;

const shown = store<{ text: string; failed: boolean } | null>(null);

export const toast = {
  done(text: string) {
    const mine = { text, failed: false };
    shown.set(mine);
    setTimeout(() => shown.get() === mine && shown.set(null), DONE_LASTS_MS);
  },
  /** It stays until it is dismissed or replaced. */
  failure(failure: unknown) {
    shown.set({ text: messageOf(failure), failed: true });
  },
};

export function Toasts() {
  const current = shown.useValue();
  return (
    <div className="toasts" role="status" data-react-aria-top-layer>
      {current && (
        <div className="toast" data-tone={current.failed ? "bad" : "good"}>
          {current.failed ? <TriangleAlert /> : <Check />}
          <span>{current.text}</span>
          {current.failed && <IconButton icon={X} label="Dismiss" run={() => shown.set(null)} />}
        </div>
      )}
    </div>
  );
}
