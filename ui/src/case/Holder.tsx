import { useEffect, useState } from "react";
import { act, useDesk } from "../api/desk";
import type { CaseId } from "../api/generated";
import { useWorkspace } from "../app/context";
import { Button } from "../kit/Button";
import { Notice } from "../kit/Notice";

/** A desk that vanishes signals nothing, so this is the one thing that is polled. */
const ASK_EVERY_MS = 3000;

/** In a team, who is running a case, and the way on when their desk has gone. */
export function Holder({ id }: { id: CaseId }) {
  const { me } = useWorkspace();
  const { data, refetch } = useDesk("team", {});
  const holder = data?.running[id];
  // A run lets go of its case a moment before the page hears that it has ended.
  const [lasting, setLasting] = useState(false);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each holder starts the wait afresh
  useEffect(() => {
    setLasting(false);
    const timer = setInterval(() => refetch().then(() => setLasting(true)), ASK_EVERY_MS);
    return () => clearInterval(timer);
  }, [holder, refetch]);
  if (holder ? holder === me.name : !lasting) return null;
  return (
    <div className="outcome">
      {holder ? (
        <Notice>{holder} is running this case at another desk.</Notice>
      ) : (
        <Notice tone="warn">
          <p>The desk that was running this case has gone. Its work so far is kept.</p>
          {me.works && (
            <div className="row">
              <Button run={() => act("run", { id })}>Take over the case</Button>
            </div>
          )}
        </Notice>
      )}
    </div>
  );
}
