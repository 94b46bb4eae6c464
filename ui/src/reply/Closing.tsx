import { useEffect, useState } from "react";
import { Dialog, Heading, Modal, ModalOverlay } from "react-aria-components";
import { call, followClosing } from "../api/desk";
import { count } from "../format/words";
import { Button } from "../kit/Button";
import { saveAllOf, unsaved } from "./unsaved";

/** A save to a database that does not answer can take much longer to fail. */
const ASK_AFTER_MS = 1000;

/** Saves drafts as the window closes, and asks before any is lost. A locked window asks too. */
export function Closing({ person }: { person: string | undefined }) {
  const drafts = unsaved.useValue().length;
  const isAtRisk = drafts > 0;
  const [stage, setStage] = useState<"open" | "saving" | "asking">("open");

  useEffect(() => {
    saveAllOf(person);
    return followClosing(() => {
      // Rust takes silence for a page that has died.
      call("note_unsaved", { any: unsaved.get().length > 0 });
      setStage((it) => (it === "open" ? "saving" : it));
      saveAllOf(person);
    });
  }, [person]);
  useEffect(() => {
    call("note_unsaved", { any: isAtRisk });
    if (!isAtRisk) return;
    const askBeforeReloading = (event: Event) => event.preventDefault();
    window.addEventListener("beforeunload", askBeforeReloading);
    return () => window.removeEventListener("beforeunload", askBeforeReloading);
  }, [isAtRisk]);
  useEffect(() => {
    if (stage === "open") return;
    if (!isAtRisk) return void call("close_window", {});
    const timer = setTimeout(setStage, ASK_AFTER_MS, "asking");
    return () => clearTimeout(timer);
  }, [stage, isAtRisk]);

  const stay = () => setStage("open");
  return (
    <ModalOverlay className="scrim" isOpen={stage === "asking"} onOpenChange={stay}>
      <Modal className="modal">
        <Dialog className="sheet" role="alertdialog">
          <Heading slot="title">Close, and lose {count(drafts, "draft")}?</Heading>
          <p>
            What was typed could not be saved. Keep the window open, and it is saved once the
            database is back and its writer is signed in.
          </p>
          <div className="row form-buttons">
            <Button run={() => call("close_window", {})}>Discard and close</Button>
            <Button kind="strong" run={stay}>
              Keep the window open
            </Button>
          </div>
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}
