import { Command as CommandIcon, Keyboard, type LucideIcon, Plus } from "lucide-react";
import { useEffect } from "react";
import { Button } from "react-aria-components";
import logo from "../../../icons/128x128.png";
import { useDesk } from "../api/desk";
import type { Status } from "../api/generated";
import { HelpSheet } from "../commands/HelpSheet";
import { Palette } from "../commands/Palette";
import { available, useCommands } from "../commands/registry";
import { keysFor } from "../commands/shortcuts";
import { Imports } from "../import/Imports";
import { Inbox } from "../inbox/Inbox";
import { NewCase } from "../inbox/NewCase";
import { dialog } from "../kit/dialogs";
import { onDemand } from "../kit/onDemand";
import { toast } from "../kit/toasts";
import { type Screen, screen, useWorkspace } from "./context";
import { PersonMenu } from "./PersonMenu";
import { places, railOf } from "./places";
import { forgetAnswers } from "./workspaces";

const Approvals = onDemand(async () => (await import("../approvals/Approvals")).Approvals);
const Writes = onDemand(async () => (await import("../writes/Writes")).Writes);
const Sweep = onDemand(async () => (await import("../sweep/Sweep")).Sweep);
const Backlog = onDemand(async () => (await import("../backlog/Backlog")).Backlog);
const Review = onDemand(async () => (await import("../review/Review")).Review);
const Reports = onDemand(async () => (await import("../reports/Reports")).Reports);
const Settings = onDemand(async () => (await import("../settings/Settings")).Settings);

const showHelp = () => dialog.open(<HelpSheet />);
const showPalette = () =>
  dialog.open(<Palette commands={available().filter(({ unlisted }) => !unlisted)} />);

export function Frame({ status }: { status: Status }) {
  const { me } = useWorkspace();
  const current = screen.useValue();
  const counts = useDesk("counts", {}).data;
  const numbers: Partial<Record<Screen, number>> = {
    inbox: counts?.needs_me,
    approvals: me.works ? counts?.approvals : 0,
    writes: counts?.unresolved,
  };
  useEffect(
    () => () => {
      dialog.close();
      forgetAnswers();
    },
    [],
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: each screen starts with no message
  useEffect(() => toast.clear, [current]);
  useCommands([
    me.works && {
      title: "New case",
      icon: Plus,
      keys: keysFor("newCase"),
      run: () => dialog.open(<NewCase />),
    },
    ...places.map(({ id, title, icon }) => ({
      title: `Go to ${title}`,
      icon,
      keys: keysFor(id),
      run: () => screen.set(id),
    })),
    { title: "Keyboard shortcuts", icon: Keyboard, keys: keysFor("help"), run: showHelp },
    { title: "Command palette", keys: keysFor("palette"), unlisted: true, run: showPalette },
  ]);
  const { own, rest } = railOf(me.role);
  const railItem = ({ id, title, icon }: (typeof places)[number]) => (
    <RailItem
      key={id}
      title={title}
      icon={icon}
      current={id === current}
      number={numbers[id]}
      urgent={id === "writes"}
      run={() => screen.set(id)}
    />
  );
  return (
    <div className="frame">
      <nav className="rail" aria-label="Screens">
        <div className="brand">
          <img src={logo} alt="" />
          <span>Counterfoil</span>
        </div>
        {own.map(railItem)}
        <hr />
        {rest.map(railItem)}
        <div className="grow" />
        <RailItem title="Commands" icon={CommandIcon} run={showPalette} />
        <RailItem title="Shortcuts" icon={Keyboard} run={showHelp} />
        <PersonMenu hasLive={status.has_live} />
      </nav>
      <main className="screen">
        {current === "inbox" && <Inbox />}
        {current === "approvals" && <Approvals />}
        {current === "writes" && <Writes />}
        {current === "sweep" && <Sweep />}
        {current === "backlog" && <Backlog />}
        {current === "review" && <Review />}
        {current === "reports" && <Reports />}
        {current === "settings" && <Settings />}
      </main>
      <Imports />
    </div>
  );
}

interface RailItemProps {
  title: string;
  icon: LucideIcon;
  run: () => void;
  current?: boolean;
  number?: number;
  urgent?: boolean;
}

function RailItem({ title, icon: Icon, run, current, number, urgent }: RailItemProps) {
  return (
    <Button className="rail-item" aria-current={current ? "page" : undefined} onPress={run}>
      <Icon />
      <span>{title}</span>
      {!!number && (
        <span className="rail-count figure" data-tone={urgent ? "bad" : "accent"}>
          {number}
        </span>
      )}
    </Button>
  );
}
