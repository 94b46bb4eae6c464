import { CheckCheck, Layers } from "lucide-react";
import { act, useDesk } from "../api/desk";
import type { CaseId, CaseRow } from "../api/generated";
import { useWorkspace } from "../app/context";
import { CaseLink } from "../case/CaseLink";
import { count } from "../format/words";
import { CaseBadge } from "../inbox/CaseLine";
import { Age } from "../kit/Age";
import { Button } from "../kit/Button";
import { dialog, FormDialog } from "../kit/dialogs";
import { NextButton } from "../kit/NextButton";
import { type Layout, PickTable } from "../kit/PickTable";
import { Empty, Loaded } from "../kit/States";
import { type Scope, within } from "./scope";

const layout: Layout<CaseRow> = {
  label: "Open cases",
  idOf: (row) => row.id,
  nameOf: (row) => row.email || row.id,
  mayPick: () => true,
  columns: [
    {
      title: "Customer",
      width: "28%",
      cell: (row) => <CaseLink id={row.id}>{row.email || row.id}</CaseLink>,
    },
    {
      title: "About",
      cell: (row) => (
        <p className="clip soft" dir="auto">
          {row.headline ?? row.preview}
        </p>
      ),
    },
    { title: "State", width: "140px", cell: (row) => <CaseBadge row={row} /> },
    { title: "Waiting", width: "96px", figure: true, cell: (row) => <Age of={row.heard} /> },
  ],
};

export function OpenCases({ only }: Scope) {
  const { me, driver } = useWorkspace();
  return (
    <Loaded query={useDesk("runnable_cases", {})}>
      {(all) => {
        const rows = within(all, only, (row) => row.id);
        return rows.length === 0 ? (
          <Empty icon={CheckCheck} title="No case waits to be investigated">
            <p>Open cases appear here, to be investigated together or sent in a batch.</p>
          </Empty>
        ) : (
          <PickTable layout={layout} rows={rows} ticked="on arrival">
            {(picked) => {
              const ids = picked.map(({ id }) => id);
              const disabled = !me.works || ids.length === 0;
              return (
                <>
                  <p className="grow soft">Investigating moves no money and sends no reply.</p>
                  {driver === "claude" && (
                    <Button
                      icon={Layers}
                      disabled={disabled}
                      run={() => dialog.open(<BatchDialog ids={ids} />)}
                    >
                      Send in a batch…
                    </Button>
                  )}
                  <NextButton
                    words={`Investigate ${count(ids.length, "case")}`}
                    disabled={disabled}
                    run={() => act("run_many", { ids })}
                  />
                </>
              );
            }}
          </PickTable>
        );
      }}
    </Loaded>
  );
}

function BatchDialog({ ids }: { ids: CaseId[] }) {
  return (
    <FormDialog
      title="Send in a batch"
      action={`Send ${count(ids.length, "case")}`}
      submit={() => act("send_batch", { ids })}
    >
      <p>
        Counterfoil reads each customer's payments now, and Claude takes one step on each case at
        half price. Most batches end within an hour, and some take a day.
      </p>
      <p className="soft">
        A refund that Claude proposes waits for approval like any other. You can still work a case
        by hand, which discards its result.
      </p>
    </FormDialog>
  );
}
