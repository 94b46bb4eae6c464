import { useCommands } from "../commands/registry";
import { keysFor } from "../commands/shortcuts";
import { Button } from "./Button";

/** A table's one strong button, which has a key. What cannot be undone asks first. */
export function NextButton(props: { words: string; disabled?: boolean; run: () => unknown }) {
  const { words, disabled, run } = props;
  const keys = keysFor("onward");
  useCommands([!disabled && { title: words, keys, run }]);
  return (
    <Button kind="strong" keys={keys} disabled={disabled} run={run}>
      {words}
    </Button>
  );
}
