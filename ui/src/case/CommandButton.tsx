import type { Command } from "../commands/registry";
import { Button, IconButton } from "../kit/Button";

interface Props {
  command: Command | false;
  kind?: "strong" | "plain" | "icon";
}

export function CommandButton({ command, kind }: Props) {
  if (!command) return null;
  const { title, icon, keys, run } = command;
  if (kind === "icon" && icon)
    return <IconButton icon={icon} label={title} keys={keys} run={run} />;
  return (
    <Button kind={kind === "strong" ? kind : "plain"} icon={icon} keys={keys} run={run}>
      {title}
    </Button>
  );
}
