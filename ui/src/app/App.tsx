import { useEffect } from "react";
import { useDesk } from "../api/desk";
import type { Status } from "../api/generated";
import { followShortcuts } from "../commands/registry";
import { Dialogs } from "../kit/dialogs";
import { guardDoubleClicks } from "../kit/doubleClicks";
import { onDemand } from "../kit/onDemand";
import { Loaded } from "../kit/States";
import { Toasts } from "../kit/toasts";
import { Closing } from "../reply/Closing";
import { openBundle } from "../review/bundle";
import { SignIn } from "../welcome/SignIn";
import { Welcome } from "../welcome/Welcome";
import { reportActivity } from "./activity";
import { SignedInContext, screen } from "./context";
import { Frame } from "./Frame";
import { ModeBand, OfflineBand } from "./ModeBand";
import { useSeat } from "./seat";
import "./app.css";

const BundleScreen = onDemand(async () => (await import("../review/BundleScreen")).BundleScreen);
const GoLive = onDemand(async () => (await import("../welcome/GoLive")).GoLive);
const TeamUp = onDemand(async () => (await import("../welcome/TeamUp")).TeamUp);

export function App() {
  useEffect(reportActivity, []);
  useEffect(followShortcuts, []);
  useEffect(guardDoubleClicks, []);
  const [bundle, status] = [openBundle.useValue(), useDesk("status", {})];
  useSeat(status.data?.workspace);
  return (
    <div className="app">
      {bundle ? (
        <BundleScreen key={bundle.name + bundle.verified.exported_at} bundle={bundle} />
      ) : (
        <Loaded query={status}>{(it) => <Stage status={it} />}</Loaded>
      )}
      <Closing person={status.data?.workspace?.me?.name} />
      <Toasts />
    </div>
  );
}

function Stage({ status }: { status: Status }) {
  const current = screen.useValue();
  const goingLive = current === "go-live";
  const { workspace } = status;
  if (current === "team-up") return <TeamUp />;
  if (goingLive && !status.has_live) return <GoLive />;
  if (!workspace) return <Welcome status={status} />;
  const { me } = workspace;
  return (
    <>
      {workspace.people.length > 0 && <ModeBand workspace={workspace} />}
      {workspace.offline && <OfflineBand />}
      {me ? (
        <SignedInContext value={{ ...workspace, me }}>
          {goingLive ? <GoLive created /> : <Frame key={workspace.folder} status={status} />}
          <Dialogs />
        </SignedInContext>
      ) : (
        <SignIn workspace={workspace} />
      )}
    </>
  );
}
