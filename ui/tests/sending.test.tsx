import { fireEvent, screen, waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import type { CaseView, DeliveryView, Reply, SendingView, Way } from "../src/api/generated";
import { selectedCase } from "../src/app/context";
import { AT, caseFile, row, sending, step, write } from "./support/fixtures";
import { aMoment, changed, click, fill, open, press, ready, type Shell } from "./support/window";

const PASSING: Reply = { text: "Hello Kim", verdict: "pass", problems: [], facts: [] };
const SUPPORT: Way = { channel: "support", kind: "mailbox", from: "support@shop.example" };
const BILLING: Way = { channel: "billing", kind: "mailbox", from: "billing@shop.example" };
const ZENDESK: Way = { channel: "desk", kind: "zendesk", from: null };

function delivery(more: Partial<DeliveryView> = {}): DeliveryView {
  const to = { case: "case_kim", channel: "support", to: "kim@example.com", released: AT };
  return { id: "dl_1", state: "sent", title: "What became of it", why: null, ...to, ...more };
}

/** Kim's reply is ready. `how` is read anew each time. */
function drafted(how: Partial<SendingView> = {}, shell: Shell = {}, more: Partial<CaseView> = {}) {
  function kims() {
    const ways = sending({ ways: [SUPPORT], has_default: true, ...how });
    const file = caseFile("kim", { has_draft: true, reply: PASSING, sending: ways, ...more });
    return { ...file, steps: [step(1, { voice: "customer", quote: "Forget it." })] };
  }
  const answers: Shell = {
    cases: () => [row("ann"), row("kim"), row("lee", { attention: "customer" }), row("tom")],
    case: ({ id }) => (id === "case_kim" ? kims() : caseFile(id.slice(5))),
    check_reply: ({ text }) => ({ ...PASSING, text }),
    send: () => delivery(),
    ...shell,
  };
  return open("inbox", answers, "case_kim");
}

const route = () => document.querySelector(".route")?.textContent;

test("one key sends, and the next case that needs an agent follows", async () => {
  const sent = drafted();
  await ready("Send reply");
  expect(route()).toBe("To kim@example.com, from support@shop.example");
  press("Enter", true);
  await screen.findByRole("heading", { name: "tom@example.com" });
  screen.getByText("Sent to kim@example.com.");
  const release = { text: "Hello Kim", confirmed: [] };
  expect(sent("send")).toMatchObject([
    { id: "case_kim", order: { release, via: "support", seen: 1 } },
  ]);
  expect(sent("release")).toEqual([]);
});

test("a reply that has not left keeps its case on screen", async () => {
  drafted({}, { send: () => delivery({ state: "unknown" }) });
  await click("Send reply");
  await screen.findByText(/What became of it/);
  expect(selectedCase.get()).toBe("case_kim");
});

test("with no default, the button names the only mailbox", async () => {
  const sent = drafted({ has_default: false });
  await click("Send from support@shop.example");
  await waitFor(() => expect(sent("send")).toMatchObject([{ order: { via: "support" } }]));
});

test("with no default and two mailboxes, she chooses", async () => {
  const sent = drafted({ has_default: false, ways: [SUPPORT, BILLING] });
  await ready("Send from…");
  press("Enter", true);
  await click("Choose…");
  expect(sent("send")).toEqual([]);
  fireEvent.click(await screen.findByRole("option", { name: "billing@shop.example" }));
  await click(/^Send$/);
  await waitFor(() => expect(sent("send")).toMatchObject([{ order: { via: "billing" } }]));
});

test.each([
  [{ draft_is_behind: true }, "The customer has written again", "Forget it."],
  [{ colleagues_reply: "Done already." }, "A colleague has answered", "Done already."],
])("what was written since is shown, and has to be ticked: %o", async (how, title, words) => {
  const sent = drafted({ messages: 2, ...how });
  expect((await screen.findByText(title)).parentElement?.textContent).toContain(words);
  await screen.findByText("No facts to check");
  await aMoment();
  press("Enter", true);
  await screen.findByText(/^Not sent: there is a new message/);
  expect(sent("send")).toEqual([]);
  fireEvent.click(screen.getByLabelText(/I have read this/));
  await click("Send reply");
  await waitFor(() => expect(sent("send")).toMatchObject([{ order: { seen: 2 } }]));
});

test("a message that comes while she types is not passed over by the saved draft", async () => {
  const how = { messages: 1 };
  const sent = drafted(how);
  await fill("Reply", "Hello there");
  how.messages = 2;
  await changed();
  await screen.findByText("The customer has written again");
  await screen.findByText("No facts to check");
  await aMoment();
  press("Enter", true);
  await screen.findByText(/^Not sent: there is a new message/);
  expect(sent("send")).toEqual([]);
});

test.each([
  ["recipient_unverified", "Nothing was sent. It has a CC.", 1, /It has a CC/],
  ["reply_outdated", "Investigate again.", 1, /payments have just changed/],
  ["reply_outdated", "Read that first.", 2, /there is a new message/],
])("a refusal keeps her words: %s, %s", async (code, message, messages, shown) => {
  const how = { messages: 1 };
  function send(): never {
    how.messages = messages;
    throw { code, message };
  }
  drafted(how, { send });
  await fill("Reply", "My own words");
  await click("Send reply");
  await screen.findByText(shown);
  screen.getByDisplayValue("My own words");
  expect(selectedCase.get()).toBe("case_kim");
});

test("a ticket shows its number, opens by its case, and can be answered by mail", async () => {
  const ticket = { number: "4711", url: "https://shop.example/4711" };
  const sent = drafted({ ways: [ZENDESK, SUPPORT] }, {}, { ticket });
  await click("Open ticket 4711");
  expect(route()).toBe("To kim@example.com, through Zendesk, on ticket 4711");
  await waitFor(() => expect(sent("open_ticket")).toEqual([{ id: "case_kim" }]));
  await click("Other ways to reply");
  const items = await screen.findAllByRole("menuitem");
  expect(items.slice(1).map((it) => it.textContent)).toEqual([
    "Send from support@shop.example",
    "Copy reply",
    "Save as an email…",
  ]);
});

test.each([
  ["unknown", "It arrived", "sent"],
  ["unknown", "Send it again", "resend"],
  ["unknown", "Take it back", "take_back"],
  ["queued", "Take it back", "take_back"],
] as const)("a reply that is %s: %s", async (state, words, settlement) => {
  const deliveries = [delivery({ state, why: "The server is down." })];
  const sent = drafted({}, {}, { has_draft: false, deliveries });
  await screen.findByText("The server is down.");
  await click(words);
  await waitFor(() => expect(sent("settle")).toEqual([{ id: "case_kim", settlement }]));
});

test("a failed check of the sender is said", async () => {
  drafted({ sender_failed: true });
  await screen.findByText("The sender's address may be forged");
});

test("a chat's unverified address is not to be answered in the ticket", async () => {
  drafted({ sender_failed: true }, {}, { channel: { name: "desk", ticket: "7", url: null } });
  await screen.findByText(/answer by mail and not in the ticket/);
});

test("a ticket with no address asks for one", async () => {
  const channel = { name: "desk", ticket: "7", url: null };
  const sent = drafted({}, {}, { email: "", recipient: null, has_draft: false, channel });
  await click("Give the customer's address");
  await fill("The customer's address", "kim@example.com");
  await fill("How do you know that it is theirs?", "she is signed in");
  await click("Save and investigate");
  await waitFor(() => expect(sent("readdress")).toMatchObject([{ address: "kim@example.com" }]));
});

test("D dismisses other mail, and no other case", async () => {
  const sent = drafted({ about_something_else: true });
  await screen.findByText("This does not seem to be about a payment");
  press("Enter", true);
  press("d");
  await screen.findByRole("heading", { name: "tom@example.com" });
  press("d");
  await aMoment();
  expect([sent("close"), sent("send")]).toEqual([[{ id: "case_kim" }], []]);
});

test("Ctrl Y approves once, and never a card that has just come, or from a text field", async () => {
  const waiting = caseFile("kim", { state: "awaiting_approval", writes: [write("one", "kim")] });
  const sent = open(
    "inbox",
    { case: () => waiting, approve: () => new Promise(() => {}) },
    "case_kim",
  );
  await screen.findByText(/^Approve refund/);
  press("y", true);
  await ready("Approve refund");
  screen.getByRole("searchbox").focus();
  press("y", true);
  await aMoment();
  expect(sent("approve")).toEqual([]);
  screen.getByRole("searchbox").blur();
  press("y", true);
  press("y", true);
  await aMoment();
  expect(sent("approve")).toHaveLength(1);
});
