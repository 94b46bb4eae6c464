import { use, useEffect, useRef, useState } from "react";
import type { CaseId } from "../api/generated";
import { SignedInContext } from "../app/context";
import { keep, save, unsaved, unsavedAt } from "./unsaved";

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
  const place = { person: use(SignedInContext)?.me.name, id };
  unsaved.useValue();
  const waiting = unsavedAt(place);
  const saved = !waiting;
  const [text, setText] = useState(waiting?.text ?? stored.text);
  const [seen, setSeen] = useState(stored.text);
  const [offered, setOffered] = useState<string | null>(null);
  const [replacements, setReplacements] = useState(0);
  const typed = useRef(!saved);

  if (stored.text !== seen) {
    setSeen(stored.text);
    const echo = typed.current && stored.mine;
    const busy = !saved || (typed.current && isFocused());
    if (!echo && !busy) {
      setText(stored.text);
      setReplacements(replacements + 1);
    } else if (!echo && stored.text) setOffered(stored.text);
  }

  const flush = () => save(place);

  function type(next: string) {
    typed.current = true;
    setText(next);
    keep(place, next);
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: an editor keeps its person and case
  useEffect(() => {
    flush();
    return () => void flush();
  }, []);

  const dismissOffer = () => setOffered(null);
  const refusal = waiting?.refusal ?? null;
  return { text, replacements, saved, refusal, offered, type, flush, dismissOffer };
}
