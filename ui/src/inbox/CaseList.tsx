import { useInfiniteQuery } from "@tanstack/react-query";
import { CheckCheck, FastForward, FileUp, Plus, SearchX } from "lucide-react";
import { useEffect } from "react";
import { call, useDesk } from "../api/desk";
import { selectedCase, useWorkspace } from "../app/context";
import { Outage } from "../channels/Outage";
import { useCommands } from "../commands/registry";
import { count } from "../format/words";
import { chooseFiles } from "../import/Imports";
import { Button, IconButton } from "../kit/Button";
import { dialog } from "../kit/dialogs";
import { List } from "../kit/List";
import { SearchBox } from "../kit/SearchBox";
import { Empty, Loaded } from "../kit/States";
import { Views } from "../kit/Views";
import { CaseLine } from "./CaseLine";
import { Guide, useGuide } from "./Guide";
import { NewCase } from "./NewCase";
import { listedCases } from "./onward";
import { casePages, firstCase } from "./pages";
import { haveACustomerWrite } from "./practice";
import { filters, inboxFilter, inboxSearch, showFilter } from "./view";

export function CaseList() {
  const { me, mode } = useWorkspace();
  const filter = inboxFilter.useValue();
  const selected = selectedCase.useValue();
  const typed = inboxSearch.useValue();
  const counts = useDesk("counts", {}).data;
  const guide = useGuide();
  // Whoever opens another case first is not followed about by an invitation.
  const guiding = !!guide && (guide.step !== "begin" || !selected);
  const search = typed.trim();
  const pages = useInfiniteQuery(casePages(filter, search));
  const fresh = (pages.data ?? []).filter(
    (row) => row.state === "open" && !row.headline && !row.batch,
  );
  const runAll = {
    title: `Investigate ${count(fresh.length, "new case")}`,
    icon: FastForward,
    run: () => call("run_many", { ids: fresh.map(({ id }) => id) }),
  };
  const mayRunAll = me.works && fresh.length > 1;
  /** The rows on screen may still be those of an earlier search. */
  async function openFirst() {
    const before = selectedCase.get();
    const first = await firstCase(filter, search);
    if (first && selectedCase.get() === before) selectedCase.set(first.id);
    return first !== undefined;
  }
  const practising = mode === "practice" && me.works;
  useCommands([mayRunAll && runAll, practising && haveACustomerWrite]);
  useEffect(() => {
    listedCases.set(pages.data ?? []);
    return () => listedCases.set([]);
  }, [pages.data]);
  return (
    <section className="pane side" aria-label="Inbox">
      <div className="bar">
        <h1 className="grow">Inbox</h1>
        {mayRunAll && <IconButton icon={runAll.icon} label={runAll.title} run={runAll.run} />}
        {me.works && (
          <Button icon={Plus} run={() => dialog.open(<NewCase />)}>
            New case
          </Button>
        )}
      </div>
      <div className="list-tools">
        <div className="row">
          <SearchBox value={typed} onChange={inboxSearch.set} openFirst={openFirst} />
          {me.works && <IconButton icon={FileUp} label="Import files" run={chooseFiles} />}
        </div>
        <Views
          options={filters}
          counts={counts}
          value={search ? null : filter}
          onChange={showFilter}
        />
      </div>
      <Outage />
      <Loaded query={pages}>
        {(rows) =>
          rows.length > 0 ? (
            <List label="Cases" items={rows} selected={selected} onSelect={selectedCase.set}>
              {(row) => <CaseLine row={row} />}
            </List>
          ) : search ? (
            <Empty icon={SearchX} title="No case matches">
              <p>Closed cases were searched too.</p>
            </Empty>
          ) : (
            <Empty icon={CheckCheck} title="No cases here" />
          )
        }
      </Loaded>
      {pages.hasNextPage && (
        <Button kind="quiet" run={pages.fetchNextPage}>
          Show more
        </Button>
      )}
      {guiding && selected && <Guide guide={guide} />}
      {practising && !guiding && (
        <div className="list-foot">
          <Button kind="quiet" icon={haveACustomerWrite.icon} run={haveACustomerWrite.run}>
            {haveACustomerWrite.title}
          </Button>
        </div>
      )}
    </section>
  );
}
