import { useState } from "react";
import { act, messageOf, useDesk } from "../api/desk";
import { useWorkspace } from "../app/context";
import { Field } from "../kit/fields";
import { toast } from "../kit/toasts";

export function useSettings() {
  return useDesk("settings", {}).data ?? {};
}

export function choose(key: string, value: string) {
  act("set_setting", { key, value }).catch(toast.failure);
}

/** Saved on Enter or on leaving the field. Until then no change from elsewhere replaces it. */
export function Setting(props: { name: string; label: string; hint?: string; rows?: number }) {
  const { me } = useWorkspace();
  const stored = useSettings()[props.name] ?? "";
  const [typed, setTyped] = useState<string | null>(null);
  const [error, setError] = useState<string | null>(null);
  async function save() {
    if (typed === null) return;
    try {
      await act("set_setting", { key: props.name, value: typed });
      setTyped((now) => (now === typed ? null : now));
      setError(null);
      toast.done(`Saved: ${props.label}.`);
    } catch (failure) {
      setError(messageOf(failure));
    }
  }
  return (
    <Field
      {...props}
      value={typed ?? stored}
      onChange={setTyped}
      onBlur={save}
      onKeyDown={({ key }) => key === "Enter" && !props.rows && save()}
      error={error}
      isReadOnly={!me.administers}
    />
  );
}
