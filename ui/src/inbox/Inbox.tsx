import { MousePointerClick } from "lucide-react";
import { selectedCase } from "../app/context";
import { Keys } from "../kit/Keys";
import { onDemand } from "../kit/onDemand";
import { Empty } from "../kit/States";
import { CaseList } from "./CaseList";
import { Guide, useGuide } from "./Guide";

const Case = onDemand(async () => (await import("../case/Case")).Case);

export function Inbox() {
  const guide = useGuide();
  const id = selectedCase.useValue();
  return (
    <>
      <CaseList />
      {id ? (
        <Case key={id} id={id} />
      ) : (
        <Empty icon={MousePointerClick} title="Choose a case">
          <p>
            <Keys keys="j" spoken /> and <Keys keys="k" spoken /> move through the list,{" "}
            <Keys keys="n" spoken /> opens a new case, and <Keys keys="?" spoken /> shows every
            shortcut.
          </p>
          {guide && <Guide guide={guide} />}
        </Empty>
      )}
    </>
  );
}
