import { FileUp, Radar } from "lucide-react";
import { act, useDesk } from "../api/desk";
import type { SweepView } from "../api/generated";
import { useWorkspace } from "../app/context";
import { Running, UnlessJob } from "../backlog/Job";
import { chooseFiles } from "../import/Imports";
import { Button } from "../kit/Button";
import { dialog } from "../kit/dialogs";
import { NextButton } from "../kit/NextButton";
import { Notice } from "../kit/Notice";
import { Empty, Loaded } from "../kit/States";
import { Findings } from "./Findings";
import { Incident } from "./Incident";
import { NewSweep } from "./NewSweep";
import { Steps } from "./Steps";
import "./sweep.css";

const newSweep = () => dialog.open(<NewSweep />);

export function Sweep() {
  const { me, mode } = useWorkspace();
  const query = useDesk("sweep", {});
  const idle = me.works && !!query.data && !query.data.progress;
  return (
    <section className="pane" aria-label="Sweep">
      <div className="bar">
        <h1 className="grow">Sweep</h1>
        {idle && mode === "practice" && (
          <Button icon={FileUp} run={chooseFiles}>
            Import a Stripe export
          </Button>
        )}
        {idle && (
          <Button icon={Radar} run={newSweep}>
            New sweep
          </Button>
        )}
      </div>
      <Loaded query={query}>{(view) => <Stage view={view} />}</Loaded>
    </section>
  );
}

function Stage({ view }: { view: SweepView }) {
  const { progress, sweep, error } = view;
  if (progress) return <Running progress={progress} cancel={() => act("cancel_sweep", {})} />;
  return (
    <>
      {error && (
        <div className="sweep-summary">
          <Notice tone={["not_run", "wrong_state"].includes(error.code) ? "plain" : "bad"}>
            {error.code === "not_run" && !sweep ? "Cancelled. Nothing was changed." : error.message}
          </Notice>
        </div>
      )}
      <UnlessJob leading>
        <Flow view={view} />
      </UnlessJob>
    </>
  );
}

function Flow({ view: { sweep, read_at, joined } }: { view: SweepView }) {
  const find =
    sweep && read_at ? (
      <Findings key={read_at} sweep={sweep} readAt={read_at} joined={joined} />
    ) : (
      <Invitation />
    );
  return (
    <Loaded query={useDesk("incident", {})}>
      {(incident) =>
        incident ? (
          <Incident
            key={`${read_at} ${joined}`}
            incident={incident}
            find={find}
            justSwept={!!sweep && !joined}
          />
        ) : (
          <>
            <Steps shown="find" />
            {find}
          </>
        )
      }
    </Loaded>
  );
}

function Invitation() {
  const { me } = useWorkspace();
  return (
    <Empty icon={Radar} title="Find duplicates that nobody has reported">
      <p>A sweep reads every payment of a period. It changes nothing until you open cases.</p>
      {me.works ? (
        <NextButton words="Sweep a period…" run={newSweep} />
      ) : (
        <p>Agents and supervisors can start one.</p>
      )}
    </Empty>
  );
}
