import { ToggleButton, ToggleButtonGroup } from "react-aria-components";

interface Props<K extends string> {
  label: string;
  options: Record<K, string>;
  value: K;
  onChange: (value: K) => void;
  /** Shown beside the chosen one. */
  count?: number;
}

/** A few views of one list, of which one is chosen. */
export function Filters<K extends string>({ label, options, value, onChange, count }: Props<K>) {
  return (
    <ToggleButtonGroup
      className="filters"
      aria-label={label}
      selectedKeys={[value]}
      onSelectionChange={([id]) => id && onChange(id as K)}
    >
      {Object.entries<string>(options).map(([id, words]) => (
        <ToggleButton key={id} id={id} className="filter">
          {words} {id === value && count !== undefined && <span className="figure">{count}</span>}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}
