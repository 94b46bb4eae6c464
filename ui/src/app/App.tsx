import { useEffect } from "react";
import { useDesk } from "../api/desk";
import type { Status } from "../api/generated";
import { Dialogs } from "../kit/dialogs";
import { Loaded } from "../kit/States";
import { Toasts } from "../kit/toasts";
import { GoLive } from "../welcome/GoLive";
import { SignIn } from "../welcome/SignIn";
import { Welcome } from "../welcome/Welcome";
import { reportActivity } from "./activity";
import { SignedInContext, screen } from "./context";
import { Frame } from "./Frame";
import { ModeBand } from "./ModeBand";
import "./app.css";

export function App() {
  useEffect(reportActivity, []);
  return (
    <div className="app">
      <Loaded query={useDesk("status", {})}>{(status) => <Stage status={status} />}</Loaded>
      <Toasts />
    </div>
  );
}

function Stage({ status }: { status: Status }) {
  const goingLive = screen.useValue() === "go-live";
  const { workspace } = status;
  if (goingLive && !status.has_live) return <GoLive />;
  if (!workspace) return <Welcome status={status} />;
  const { me } = workspace;
  return (
    <>
      <ModeBand workspace={workspace} />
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
