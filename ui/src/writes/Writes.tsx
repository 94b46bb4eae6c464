import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ArrowLeftRight, RefreshCw, SearchX } from "lucide-react";
import { useState } from "react";
import { call, deskQuery, useDesk } from "../api/desk";
import type { WriteView } from "../api/generated";
import { useWorkspace } from "../app/context";
import { useCommands } from "../commands/registry";
import { Evidence } from "../evidence/Evidence";
import { stateOf } from "../format/words";
import { Badge } from "../kit/Badge";
import { Button, IconButton } from "../kit/Button";
import { List } from "../kit/List";
import { Scroll } from "../kit/Scroll";
import { SearchBox } from "../kit/SearchBox";
import { Empty, Loaded } from "../kit/States";
import { titleOf } from "./describe";
import { NoneChosen } from "./NoneChosen";
import { reconcile } from "./Recovery";
import { useSelection } from "./useSelection";
import { WriteHeader } from "./WriteHeader";
import { WriteLine } from "./WriteLine";
import { WriteRecord } from "./WriteRecord";

const PAGE = 200;

export function Writes() {
  const [typed, setTyped] = useState("");
  const [limit, setLimit] = useState(PAGE);
  const log = useQuery({
    ...deskQuery("write_log", { search: typed.trim(), limit }),
    placeholderData: keepPreviousData,
  });
  const more = log.data?.length === limit ? () => setLimit(limit + PAGE) : null;
  return (
    <Loaded query={log}>
      {(writes) => <Log writes={writes} typed={typed} onType={setTyped} more={more} />}
    </Loaded>
  );
}

interface LogProps {
  writes: WriteView[];
  typed: string;
  onType: (typed: string) => void;
  more: (() => void) | null;
}

function Log({ writes, typed, onType, more }: LogProps) {
  const { me } = useWorkspace();
  const [write, select] = useSelection(writes);
  useCommands([me.works && { title: "Check every outcome", icon: RefreshCw, run: reconcile }]);
  async function openFirst() {
    const [first] = await call("write_log", { search: typed.trim(), limit: 1 });
    if (first) select(first.id);
    return first !== undefined;
  }
  return (
    <>
      <section className="pane side" aria-label="Refunds and other changes">
        <div className="bar">
          <h1 className="grow">Refunds</h1>
          {me.works && <IconButton icon={RefreshCw} label="Check every outcome" run={reconcile} />}
        </div>
        <div className="list-tools">
          <SearchBox value={typed} onChange={onType} openFirst={openFirst} />
        </div>
        {writes.length > 0 && (
          <List label="Refunds" items={writes} selected={write?.id ?? null} onSelect={select}>
            {(it) => <WriteLine write={it} />}
          </List>
        )}
        {more && (
          <Button kind="quiet" run={more}>
            Show more
          </Button>
        )}
      </section>
      {write ? (
        <Detail key={write.id} write={write} />
      ) : writes.length > 0 ? (
        <NoneChosen />
      ) : typed.trim() ? (
        <Empty icon={SearchX} title="No refund matches" />
      ) : (
        <Empty icon={ArrowLeftRight} title="No refunds yet">
          <p>Refunds are listed here, with released holds, cancellations and voided invoices.</p>
        </Empty>
      )}
    </>
  );
}

function Detail({ write }: { write: WriteView }) {
  const file = useDesk("case", { id: write.case }).data;
  return (
    <>
      <article className="pane" aria-label="Record">
        <WriteHeader write={write} />
        <Scroll className="detail stack">
          <div className="row">
            <h3 className="grow">{titleOf(write)}</h3>
            <Badge look={stateOf(write)} />
          </div>
          <WriteRecord write={write} />
        </Scroll>
      </article>
      {file ? <Evidence view={file.view} /> : <div className="evidence" />}
    </>
  );
}
