import { useCommands } from "../commands/registry";
import { Filters, type FiltersProps } from "./Filters";

/** A screen's views, which the palette offers too. */
export function Views<K extends string>(props: FiltersProps<K>) {
  const { options, onChange } = props;
  const ids = Object.keys(options) as K[];
  useCommands(ids.map((id) => ({ title: `Show: ${options[id]}`, run: () => onChange(id) })));
  return <Filters label="View" {...props} />;
}
