import { ToggleButton, ToggleButtonGroup } from "react-aria-components";

export interface FiltersProps<K extends string> {
  options: Record<K, string>;
  value: K | null;
  onChange: (value: K) => void;
  counts?: Partial<Record<NoInfer<K>, number>>;
  /** In one line, each as wide as its words. */
  inline?: boolean;
}

/** A few views of one list, of which one is chosen. */
export function Filters<K extends string>(props: FiltersProps<K> & { label: string }) {
  const { label, options, value, onChange, counts, inline } = props;
  return (
    <ToggleButtonGroup
      className={inline ? "filters inline" : "filters"}
      aria-label={label}
      selectedKeys={value ? [value] : []}
      onSelectionChange={([id]) => id && onChange(id as K)}
    >
      {(Object.keys(options) as K[]).map((id) => (
        <ToggleButton key={id} id={id} className="filter">
          {options[id]} {counts?.[id] !== undefined && <span className="figure">{counts[id]}</span>}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}
