import { call, codeOf, messageOf } from "../api/desk";
import type { CaseId } from "../api/generated";
import { store } from "../kit/store";

const SAVE_AFTER_MS = 600;
const RETRY_AFTER_MS = 2000;

/** Whose draft, in which case. */
export interface Place {
  person: string | undefined;
  id: CaseId;
}

interface Unsaved extends Place {
  text: string;
  refusal: string | null;
}

/** Typed text outlives its editor here. It is never put on disk, where erasure would miss it. */
export const unsaved = store<Unsaved[]>([]);

const timers = new Map<string, number>();
const saves = new Map<string, Promise<void>>();
const keyOf = ({ person, id }: Place) => `${person} ${id}`;

export const unsavedAt = (place: Place) => unsaved.get().find((it) => keyOf(it) === keyOf(place));

function replace(place: Place, ...drafts: Unsaved[]) {
  unsaved.set([...unsaved.get().filter((it) => keyOf(it) !== keyOf(place)), ...drafts]);
}

function saveLater(place: Place, ms: number) {
  clearTimeout(timers.get(keyOf(place)));
  timers.set(keyOf(place), window.setTimeout(save, ms, place));
}

export function keep(place: Place, text: string) {
  replace(place, { ...place, text, refusal: null });
  saveLater(place, SAVE_AFTER_MS);
}

/** Saves go one after another, so that an older text never lands on a newer. */
export function save(place: Place): Promise<void> {
  const key = keyOf(place);
  clearTimeout(timers.get(key));
  const saving = (saves.get(key) ?? Promise.resolve()).then(() => attempt(place));
  saves.set(key, saving);
  return saving;
}

async function attempt(place: Place) {
  const draft = unsavedAt(place);
  if (!draft) return;
  try {
    await call("save_draft", { id: draft.id, text: draft.text });
    if (unsavedAt(place) === draft) replace(place);
  } catch (failure) {
    if (unsavedAt(place) !== draft) return;
    if (codeOf(failure) === "offline") saveLater(place, RETRY_AFTER_MS);
    else replace(place, { ...draft, refusal: messageOf(failure) });
  }
}

/** For whoever is signed in. Anyone else's wait, or they would be saved under the wrong name. */
export function saveAllOf(person: string | undefined) {
  for (const timer of timers.values()) clearTimeout(timer);
  const theirs = unsaved.get().filter((it) => it.person === person);
  return Promise.all(theirs.map(save));
}

export function forgetDraftsOf(id: CaseId) {
  unsaved.set(unsaved.get().filter((it) => it.id !== id));
}
