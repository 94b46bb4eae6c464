import { ArrowLeftRight, RefreshCw } from "lucide-react";
import { useDesk } from "../api/desk";
import type { WriteView } from "../api/generated";
import { useWorkspace } from "../app/context";
import { useCommands } from "../commands/registry";
import { Evidence } from "../evidence/Evidence";
import { writeStates } from "../format/words";
import { Badge } from "../kit/Badge";
import { Button } from "../kit/Button";
import { List } from "../kit/List";
import { Scroll } from "../kit/Scroll";
import { Empty, Loaded } from "../kit/States";
import { titleOf } from "./describe";
import { NoneChosen } from "./NoneChosen";
import { reconcile } from "./Recovery";
import { useSelection } from "./useSelection";
import { WriteHeader } from "./WriteHeader";
import { WriteLine } from "./WriteLine";
import { WriteRecord } from "./WriteRecord";

export function Writes() {
  return <Loaded query={useDesk("write_log", {})}>{(it) => <Log writes={it} />}</Loaded>;
}

function Log({ writes }: { writes: WriteView[] }) {
  const { me } = useWorkspace();
  const [write, select] = useSelection(writes);
  useCommands([me.works && { title: "Reconcile now", icon: RefreshCw, run: reconcile }]);
  return (
    <>
      <section className="pane side" aria-label="Write log">
        <div className="bar">
          <h1 className="grow">Writes</h1>
          {me.works && (
            <Button icon={RefreshCw} run={reconcile}>
              Reconcile now
            </Button>
          )}
        </div>
        {writes.length > 0 && (
          <List label="Writes" items={writes} selected={write?.id ?? null} onSelect={select}>
            {(it) => <WriteLine write={it} />}
          </List>
        )}
      </section>
      {write ? (
        <Detail key={write.id} write={write} />
      ) : writes.length > 0 ? (
        <NoneChosen />
      ) : (
        <Empty icon={ArrowLeftRight} title="No writes yet">
          <p>Every refund and hold release is listed here, with any unknown outcome on top.</p>
        </Empty>
      )}
    </>
  );
}

function Detail({ write }: { write: WriteView }) {
  const file = useDesk("case", { id: write.case }).data;
  return (
    <>
      <article className="pane" aria-label="Write">
        <WriteHeader write={write} />
        <Scroll className="detail stack">
          <div className="row">
            <h3 className="grow">{titleOf(write)}</h3>
            <Badge look={writeStates[write.state]} />
          </div>
          <WriteRecord write={write} />
        </Scroll>
      </article>
      {file ? <Evidence view={file.view} /> : <div className="evidence" />}
    </>
  );
}
