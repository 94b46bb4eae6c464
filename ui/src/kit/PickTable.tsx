import { memo, type ReactNode, useCallback, useRef, useState } from "react";
import { VisuallyHidden } from "react-aria-components";
import { useCommands } from "../commands/registry";
import { keysFor } from "../commands/shortcuts";
import { Tick } from "./fields";
import { useNextAndPrevious } from "./List";
import { Scroll } from "./Scroll";

/** Defined once, outside any component, so that a row redraws only when it changes. */
export interface Layout<T> {
  label: string;
  /** It changes with whatever a tick agrees to. */
  idOf: (row: T) => string;
  nameOf: (row: T) => string;
  mayPick: (row: T) => boolean;
  /** It needs a look of its own, so only its own box ticks it. */
  onlyByItself?: (row: T) => boolean;
  columns: { title: string; width?: string; figure?: boolean; cell: (row: T) => ReactNode }[];
}

interface Props<T> {
  layout: Layout<T>;
  rows: T[];
  /** Which rows come ticked: those there at first, or, where no harm can follow, every one. */
  ticked?: "at first" | "on arrival";
  /** What can be done with the ticked rows. It stands above them. `pickAll` is given if any can be. */
  children: (picked: T[], pickAll: (() => void) | null) => ReactNode;
}

export function PickTable<T>({ layout, rows, ticked, children }: Props<T>) {
  const { idOf, columns } = layout;
  const pickable = rows.filter(layout.mayPick);
  const routine = pickable.filter((row) => !layout.onlyByItself?.(row)).map(idOf);
  const [ids, setIds] = useTicks(pickable.map(idOf), routine, ticked);
  const picked = pickable.filter((row) => ids.has(idOf(row)));
  const table = useRef<HTMLTableElement>(null);
  const pick = useCallback(
    (id: string, on: boolean) => {
      setIds((before) => new Set(on ? [...before, id] : [...before].filter((it) => it !== id)));
    },
    [setIds],
  );
  function move(by: 1 | -1) {
    const ticks = [...(table.current?.querySelectorAll<HTMLElement>("input:enabled") ?? [])];
    const next = ticks[ticks.indexOf(document.activeElement as HTMLElement) + by];
    next?.focus();
    next?.closest("tr")?.scrollIntoView({ block: "nearest" });
  }
  useNextAndPrevious(move);
  const all = routine.length > 0 && routine.every((id) => ids.has(id));
  const pickAll = (on: boolean) => setIds(new Set(on ? [...ids, ...routine] : []));
  const title = all ? "Choose none" : "Choose all";
  useCommands([
    { title, keys: keysFor("chooseAll"), notWhileTyping: true, run: () => pickAll(!all) },
  ]);
  return (
    <>
      <div className="pick-bar row">
        {children(picked, routine.length > 0 ? () => pickAll(true) : null)}
      </div>
      <Scroll className="pick-scroll">
        <table ref={table} className="pick-table" aria-label={layout.label}>
          <thead>
            <tr>
              <th className="pick-tick">
                <Tick checked={all} disabled={routine.length === 0} onChange={pickAll}>
                  <VisuallyHidden>Choose all</VisuallyHidden>
                </Tick>
              </th>
              {columns.map(({ title, width, figure }) => (
                <th key={title} style={{ width }} className={figure ? "figure" : undefined}>
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <Row key={idOf(row)} layout={layout} row={row} on={ids.has(idOf(row))} pick={pick} />
            ))}
          </tbody>
        </table>
      </Scroll>
    </>
  );
}

/** A tick goes with its row, so one that leaves and returns has to be chosen again. */
function useTicks(offered: string[], routine: string[], ticked: Props<unknown>["ticked"]) {
  const [ids, setIds] = useState(() => new Set(ticked ? routine : []));
  const [known, setKnown] = useState(() => new Set(offered));
  if (offered.length !== known.size || offered.some((id) => !known.has(id))) {
    const arrivals = ticked === "on arrival" ? routine.filter((id) => !known.has(id)) : [];
    setIds(new Set([...offered.filter((id) => ids.has(id)), ...arrivals]));
    setKnown(new Set(offered));
  }
  return [ids, setIds] as const;
}

interface RowProps<T> {
  layout: Layout<T>;
  row: T;
  on: boolean;
  pick: (id: string, on: boolean) => void;
}

function PlainRow<T>({ layout, row, on, pick }: RowProps<T>) {
  const may = layout.mayPick(row);
  return (
    <tr data-picked={(may && on) || undefined}>
      <td className="pick-tick">
        <Tick checked={may && on} disabled={!may} onChange={(to) => pick(layout.idOf(row), to)}>
          <VisuallyHidden>Choose {layout.nameOf(row)}</VisuallyHidden>
        </Tick>
      </td>
      {layout.columns.map(({ title, figure, cell }) => (
        <td key={title} className={figure ? "figure" : undefined}>
          {cell(row)}
        </td>
      ))}
    </tr>
  );
}

const Row = memo(PlainRow) as typeof PlainRow;
