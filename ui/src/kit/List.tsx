import { ArrowDown, ArrowUp } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { ListBox, ListBoxItem } from "react-aria-components";
import { useCommands } from "../commands/registry";
import { keysFor } from "../commands/shortcuts";

interface Props<T> {
  label: string;
  items: T[];
  selected: string | null;
  onSelect: (id: string) => void;
  children: (item: T) => ReactNode;
}

/** Binds J and K. */
export function useNextAndPrevious(move: (by: 1 | -1) => void) {
  useCommands([
    { title: "Next", icon: ArrowDown, keys: keysFor("next"), repeats: true, run: () => move(1) },
    {
      title: "Previous",
      icon: ArrowUp,
      keys: keysFor("previous"),
      repeats: true,
      run: () => move(-1),
    },
  ]);
}

/** The list beside a detail pane. The selection follows the arrow keys, and J and K. */
export function List<T extends { id: string; email: string }>(props: Props<T>) {
  const { items, selected, onSelect } = props;
  const list = useRef<HTMLDivElement>(null);
  const place = items.findIndex(({ id }) => id === selected);
  // When the selected item leaves the list, as a closed case does, the next has taken its place.
  const lastPlace = useRef(0);
  useEffect(() => {
    if (place < 0) return;
    lastPlace.current = place;
    list.current?.children[place]?.scrollIntoView({ block: "nearest" });
  }, [place]);
  function move(by: 1 | -1) {
    const to = place < 0 ? lastPlace.current + Math.min(by, 0) : place + by;
    const item = items[Math.max(0, Math.min(to, items.length - 1))];
    if (item) onSelect(item.id);
  }
  useNextAndPrevious(move);
  return (
    <ListBox
      ref={list}
      className="scroll"
      aria-label={props.label}
      items={items}
      selectionMode="single"
      selectionBehavior="replace"
      disallowEmptySelection
      selectedKeys={selected ? [selected] : []}
      onSelectionChange={([id]) => id !== undefined && onSelect(String(id))}
    >
      {(item) => (
        <ListBoxItem className="list-item" textValue={item.email}>
          {props.children(item)}
        </ListBoxItem>
      )}
    </ListBox>
  );
}
