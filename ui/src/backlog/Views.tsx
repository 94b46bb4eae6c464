import { ToggleButton, ToggleButtonGroup } from "react-aria-components";
import { useCommands } from "../commands/registry";

interface Props<K extends string> {
  options: Record<K, string>;
  value: K;
  onChange: (value: K) => void;
}

/** Chooses among a screen's views. */
export function Views<K extends string>({ options, value, onChange }: Props<K>) {
  const ids = Object.keys(options) as K[];
  useCommands(ids.map((id) => ({ title: `Show: ${options[id]}`, run: () => onChange(id) })));
  return (
    <ToggleButtonGroup
      className="views"
      aria-label="View"
      disallowEmptySelection
      selectedKeys={[value]}
      onSelectionChange={([id]) => id && onChange(id as K)}
    >
      {ids.map((id) => (
        <ToggleButton key={id} id={id} className="filter">
          {options[id]}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}
