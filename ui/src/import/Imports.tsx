import { listen } from "@tauri-apps/api/event";
import { FileUp } from "lucide-react";
import { useEffect, useState } from "react";
import { act, useDesk } from "../api/desk";
import { useWorkspace } from "../app/context";
import { useCommands } from "../commands/registry";
import { dialog } from "../kit/dialogs";
import { onDemand } from "../kit/onDemand";
import { Empty } from "../kit/States";
import "./import.css";

const ImportSheet = onDemand(async () => (await import("./ImportSheet")).ImportSheet);

export const chooseFiles = () => act("choose_files", {});

/** Opens the import sheet for files that were chosen or dropped. Their paths stay in Rust. */
export function Imports() {
  const { me, mode } = useWorkspace();
  const offer = useDesk("offer", {}).data;
  const [hovering, setHovering] = useState(false);
  useCommands([me.works && { title: "Import files…", icon: FileUp, run: chooseFiles }]);
  useEffect(() => {
    if (offer) dialog.open(<ImportSheet offer={offer} />);
  }, [offer]);
  useEffect(() => {
    const listeners = ["enter", "leave", "drop"].map((step) =>
      listen(`tauri://drag-${step}`, () => setHovering(step === "enter")),
    );
    return () => {
      for (const listener of listeners) listener.then((stop) => stop());
    };
  }, []);
  return (
    hovering && (
      <div className="drop-zone">
        <Empty icon={FileUp} title="Drop to import">
          <p>
            Mail (.eml, mbox) or a CSV of tickets
            {mode === "practice" && ", or a Stripe payments export"}
          </p>
        </Empty>
      </div>
    )
  );
}
