import { useEffect, useRef, useState } from "react";
import { act, codeOf, messageOf, useDesk } from "../api/desk";
import { useWorkspace } from "../app/context";
import { Field } from "../kit/fields";
import { toast } from "../kit/toasts";

export function useSettings() {
  return useDesk("settings", {}).data ?? {};
}

export function choose(key: string, value: string) {
  act("set_setting", { key, value }).catch(toast.failure);
}

/** What was half typed when the window locked, by workspace, person and setting. */
const interrupted = new Map<string, string>();

interface Props {
  name: string;
  label: string;
  hint?: string;
  rows?: number;
  /** It is the person's own, and needs no admin. */
  own?: boolean;
}

/** Saved on Enter or on leaving the field. Until then no change from elsewhere replaces it. */
export function Setting({ own, ...props }: Props) {
  const { me, folder } = useWorkspace();
  const key = `${folder} ${me.name} ${props.name}`;
  const stored = useSettings()[props.name] ?? "";
  const [typed, setTyped] = useState(interrupted.get(key) ?? null);
  const [error, setError] = useState<string | null>(null);
  const unsent = useRef(typed);
  function type(value: string) {
    unsent.current = value;
    setTyped(value);
    setError(null);
  }
  async function save() {
    const value = unsent.current;
    if (value === null) return;
    unsent.current = null;
    interrupted.delete(key);
    try {
      await act("set_setting", { key: props.name, value });
      setTyped((now) => (now === value ? null : now));
      setError(null);
      toast.done(`Saved: ${props.label}.`);
    } catch (failure) {
      unsent.current ??= value;
      if (codeOf(failure) === "sign_in_required") return void interrupted.set(key, value);
      setError(messageOf(failure));
      if (!shown.current) toast.failure(`Not saved: ${props.label}. ${messageOf(failure)}`);
    }
  }
  const shown = useRef(false);
  // A field that goes with its tab or screen is never blurred.
  // biome-ignore lint/correctness/useExhaustiveDependencies: `save` reads the text from a ref
  useEffect(() => {
    shown.current = true;
    return () => {
      shown.current = false;
      save();
    };
  }, []);
  return (
    <Field
      {...props}
      className={/^[\d.]{1,9}$/.test(stored) ? "field short" : "field"}
      hint={interrupted.has(key) ? "Not saved yet: the window locked while you typed." : props.hint}
      value={typed ?? stored}
      onChange={type}
      onBlur={save}
      onKeyDown={({ key }) => key === "Enter" && !props.rows && save()}
      error={error}
      isReadOnly={!me.administers && !own}
    />
  );
}
