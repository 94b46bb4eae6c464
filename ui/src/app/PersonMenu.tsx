import { ChevronsUpDown, GraduationCap, Radio, UserRound, Users } from "lucide-react";
import { Button, VisuallyHidden } from "react-aria-components";
import { act } from "../api/desk";
import { type Offered, useCommands } from "../commands/registry";
import { roles } from "../format/words";
import { Menu } from "../kit/Menu";
import { screen, sitsAtADesk, useWorkspace } from "./context";
import { lockCommand } from "./seat";
import { switchTo } from "./workspaces";

export function PersonMenu({ hasLive }: { hasLive: boolean }) {
  const { me, mode, people } = useWorkspace();
  const others = people.filter(sitsAtADesk).filter(({ name }) => name !== me.name);
  const commands: Offered =
    mode === "practice"
      ? [
          ...others.map(({ name }) => ({
            title: `Switch to ${name}`,
            icon: UserRound,
            run: () => act("sign_in", { name, passphrase: null }),
          })),
          lockCommand(mode),
          hasLive
            ? { title: "Open the live workspace", icon: Radio, run: () => switchTo("live") }
            : { title: "Go live…", icon: Radio, run: () => screen.set("go-live") },
          !hasLive && { title: "Join a team…", icon: Users, run: () => screen.set("team-up") },
        ]
      : [
          lockCommand(mode),
          {
            title: "Open the practice workspace",
            icon: GraduationCap,
            run: () => switchTo("practice"),
          },
        ];
  useCommands(commands);
  return (
    <Menu commands={commands}>
      <Button className="rail-item person">
        <VisuallyHidden elementType="span">Signed in as </VisuallyHidden>
        <span className="avatar" aria-hidden>
          {[...me.name][0]}
        </span>
        <span className="person-name">
          <strong className="clip">{me.name}</strong>
          {me.name !== me.role && <span className="small">{roles[me.role]}</span>}
        </span>
        <ChevronsUpDown />
      </Button>
    </Menu>
  );
}
