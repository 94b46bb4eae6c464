import { Search } from "lucide-react";
import { Autocomplete, Dialog, Input, Menu, TextField, useFilter } from "react-aria-components";
import { dialog, Overlay } from "../kit/dialogs";
import { commandItem } from "../kit/Menu";
import type { Command } from "./registry";
import "./commands.css";

export function Palette({ commands }: { commands: Command[] }) {
  const { contains } = useFilter({ sensitivity: "base" });
  const matches = (title: string, typed: string) =>
    typed.split(" ").every((word) => contains(title, word));
  return (
    <Overlay light>
      <Dialog aria-label="Command palette" className="palette">
        <Autocomplete filter={matches}>
          <TextField aria-label="Command" className="row" autoFocus>
            <Search />
            <Input className="grow" placeholder="Type a command" />
          </TextField>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
          <div className="palette-list" tabIndex={0}>
            <Menu
              aria-label="Commands"
              className="menu"
              renderEmptyState={() => <p className="menu-item soft">No such command here.</p>}
            >
              {commands.map((command) => commandItem(command, dialog.close))}
            </Menu>
          </div>
        </Autocomplete>
      </Dialog>
    </Overlay>
  );
}
