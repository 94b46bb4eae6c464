import { useEffect, useRef, useState } from "react";
import { call } from "../api/desk";
import type { CaseId } from "../api/generated";
import { toast } from "../kit/toasts";

const SAVE_AFTER_MS = 600;

interface Stored {
  text: string;
  /** The signed-in person saved it. */
  mine: boolean;
}

/**
 * The text in the editor, saved as it is typed. A draft from anyone else replaces it only while
 * the person is away from the editor with nothing unsaved; otherwise it is `offered`.
 */
export function useDraft(id: CaseId, stored: Stored, isFocused: () => boolean) {
  const [text, setText] = useState(stored.text);
  const [seen, setSeen] = useState(stored.text);
  const [offered, setOffered] = useState<string | null>(null);
  const [saved, setSaved] = useState(true);
  const typed = useRef(false);
  const unsaved = useRef<string | null>(null);
  const timer = useRef(0);
  const saving = useRef(Promise.resolve());

  if (stored.text !== seen) {
    setSeen(stored.text);
    const echo = typed.current && stored.mine;
    const busy = !saved || (typed.current && isFocused());
    if (!echo && !busy) setText(stored.text);
    else if (!echo && stored.text) setOffered(stored.text);
  }

  /** Saves go one after another, so that an older text never lands on a newer. */
  function flush() {
    clearTimeout(timer.current);
    saving.current = saving.current.then(async () => {
      const text = unsaved.current;
      if (text === null) return;
      try {
        await call("save_draft", { id, text });
        if (unsaved.current !== text) return;
        unsaved.current = null;
        setSaved(true);
      } catch (failure) {
        toast.failure(failure);
      }
    });
    return saving.current;
  }

  function type(next: string) {
    typed.current = true;
    unsaved.current = next;
    setText(next);
    setSaved(false);
    clearTimeout(timer.current);
    timer.current = window.setTimeout(flush, SAVE_AFTER_MS);
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: `flush` reads only refs and the id
  useEffect(() => () => void flush(), []);

  return { text, saved, offered, type, flush, dismissOffer: () => setOffered(null) };
}
