import type { Look } from "../format/words";
import { Badge } from "./Badge";

/** How many there are of each value. */
export function Tally<K extends string>(props: { values: K[]; looks: Record<K, Look> }) {
  const { values, looks } = props;
  return (
    <div className="row wrap">
      {(Object.keys(looks) as K[]).map((value) => {
        const number = values.filter((it) => it === value).length;
        const words = `${looks[value].words}: ${number}`;
        return number > 0 && <Badge key={value} look={{ ...looks[value], words }} />;
      })}
    </div>
  );
}
