import type { ReactNode } from "react";
import { Menu as AriaMenu, MenuItem, MenuTrigger, Popover } from "react-aria-components";
import { type Command, type Offered, offered, perform } from "../commands/registry";
import { Keys } from "./Keys";

/** `children` is the button that opens it. */
export function Menu({ commands, children }: { commands: Offered; children: ReactNode }) {
  return (
    <MenuTrigger>
      {children}
      <Popover className="popover" offset={4}>
        <AriaMenu className="menu">{offered(commands).map((it) => commandItem(it))}</AriaMenu>
      </Popover>
    </MenuTrigger>
  );
}

export function commandItem(command: Command, before?: () => void) {
  const { title, icon: Icon, keys } = command;
  function choose() {
    before?.();
    // After the menu has gone and has given the focus back.
    requestAnimationFrame(() => setTimeout(() => perform(command)));
  }
  return (
    <MenuItem key={title} id={title} textValue={title} className="menu-item" onAction={choose}>
      {Icon && <Icon />}
      <span className="grow clip">{title}</span>
      {keys && <Keys keys={keys} />}
    </MenuItem>
  );
}
