import { emit } from "@tauri-apps/api/event";
import { cleanup, screen, waitFor } from "@testing-library/react";
import { afterEach, expect, test } from "vitest";
import type { Me } from "../src/api/generated";
import { unsaved } from "../src/reply/unsaved";
import { caseFile, me, row, workspace } from "./support/fixtures";
import { changed, click, fill, open, press, ready } from "./support/window";

const TEXT = "Thank you for waiting, Kim.";
const QUESTION = "Close, and lose 1 draft?";

afterEach(() => {
  cleanup();
  unsaved.set([]);
});

/** Ada has typed a reply to Kim while the database is out of reach. */
async function typedOffline() {
  const desk = { me: me("ada") as Me | null, offline: true, erased: false };
  const saved: string[] = [];
  const inputs = open(
    "inbox",
    {
      status: () => ({ workspace: workspace({ me: desk.me }), fault: null, has_live: true }),
      cases: () => [row("kim")],
      case() {
        const file = caseFile("kim");
        return { ...file, view: { ...file.view, erased: desk.erased } };
      },
      check_reply: ({ text }) => ({ text, verdict: "pass", problems: [], facts: [] }),
      save_draft({ text }) {
        if (!desk.me) throw { code: "sign_in_required", message: "Sign in first." };
        if (desk.offline) throw { code: "offline", message: "The database is out of reach." };
        saved.push(`${desk.me.name}: ${text}`);
        return null;
      },
    },
    "case_kim",
  );
  await ready("Read the payments again");
  press("r");
  await fill("Reply", TEXT);
  const holds = (any: boolean) =>
    waitFor(() => expect(inputs("note_unsaved").at(-1)).toEqual({ any }));
  await holds(true);
  return { desk, saved, holds, closes: () => inputs("close_window").length };
}

const askToClose = () => emit("signal", { kind: "closing" });

test("a draft that can be saved is, and then the window closes", async () => {
  const { desk, saved, closes } = await typedOffline();
  desk.offline = false;
  await askToClose();
  await waitFor(() => expect(closes()).toBe(1));
  expect(saved).toEqual([`ada: ${TEXT}`]);
});

test("a window that is kept open saves its draft later, and stays", async () => {
  const { desk, saved, holds, closes } = await typedOffline();
  await askToClose();
  await click("Keep the window open");
  desk.offline = false;
  await holds(false);
  expect([saved, closes()]).toEqual([[`ada: ${TEXT}`], 0]);
});

test("a locked window asks too, names no customer, and discards only when told", async () => {
  const { desk, closes } = await typedOffline();
  desk.me = null;
  await changed();
  await screen.findByText("Locked");
  await askToClose();
  await screen.findByText(QUESTION);
  expect(document.body.innerHTML).not.toMatch(/kim/i);
  expect(closes()).toBe(0);
  await click("Discard and close");
  await waitFor(() => expect(closes()).toBe(1));
});

test("a draft waits for its writer, and is saved when they sign in again", async () => {
  const { desk, saved, holds } = await typedOffline();
  desk.me = null;
  await changed();
  await screen.findByText("Locked");
  Object.assign(desk, { me: me("gil"), offline: false });
  await changed();
  await ready("Read the payments again");
  await askToClose();
  await click("Keep the window open");
  desk.me = me("ada");
  await changed();
  await holds(false);
  expect(saved).toEqual([`ada: ${TEXT}`]);
});

test("an erased case leaves no unsaved draft", async () => {
  const { desk, holds } = await typedOffline();
  desk.erased = true;
  await changed();
  await holds(false);
  expect(unsaved.get()).toEqual([]);
});
