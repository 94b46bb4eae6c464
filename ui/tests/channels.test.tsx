import { fireEvent, screen, waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import type { ChannelStatus } from "../src/api/generated";
import { backlogView } from "../src/backlog/view";
import { settingsPage } from "../src/settings/view";
import { AT, caseFile, readyReply, workspace } from "./support/fixtures";
import { asAdmin, click, fill, open, ready } from "./support/window";

function channel(name: string, more: Partial<ChannelStatus> = {}): ChannelStatus {
  const health = { last_read: AT, problem: null, down_since: null, waiting: 0, unread: [] };
  const options = { connected: true, sets_status: false, leaves_notes: false };
  return { name, kind: "mailbox", place: `${name}@shop.example`, ...health, ...options, ...more };
}

function inSettings(channels: ChannelStatus[] = []) {
  settingsPage.set("Channels");
  return open("settings", { ...asAdmin, channel_health: () => channels, add_channel: () => "it" });
}

async function pick(box: string, option: string) {
  await click(box);
  fireEvent.click(await screen.findByRole("option", { name: option }));
}

test("the inbox tells of an outage, and not of a blip", async () => {
  const down = (minutes: number) => ({
    problem: "No answer.",
    down_since: new Date(Date.now() - minutes * 60_000).toISOString(),
  });
  const channels = [channel("blip", down(1)), channel("support", { ...down(20), waiting: 2 })];
  open("inbox", { channel_health: () => channels });
  const notice = (await screen.findByText("support")).closest(".notice");
  expect(notice?.textContent).toBe(
    "support has not worked for 20 min. 2 replies are waiting.See why",
  );
});

test("each channel says how it is doing", async () => {
  const unread = [{ place: "mail 7", why: "It has no sender.", at: AT }];
  inSettings([
    channel("support", { problem: "The password is refused.", waiting: 1, unread }),
    channel("billing", { connected: false }),
  ]);
  for (const words of [
    "The password is refused.",
    /1 reply is waiting to be sent/,
    "1 message opened no case this week",
    "Not connected at this desk",
  ]) {
    await screen.findByText(words);
  }
});

test("a preset gives the servers, and a secret does not follow a change of host", async () => {
  const sent = inSettings();
  await click("Add a mailbox");
  await fill("Address", "support@shop.example");
  await fill("Client secret", "of google");
  await pick("Hosted by", "Microsoft 365");
  await fill("OAuth client ID", "abc");
  await click("Sign in with the browser");
  const source = {
    imap: "outlook.office365.com:993",
    smtp: "smtp.office365.com:587",
    oauth: { host: "microsoft", client_id: "abc", tenant: null },
  };
  await waitFor(() =>
    expect(sent("add_channel")).toMatchObject([
      { channel: { name: "support", since: null, source }, secret: null },
    ]),
  );
});

test("Intercom takes a token, a region, a tag and the tickets' options", async () => {
  const sent = inSettings();
  await click("Add Intercom");
  await fill("Access token", "token");
  await pick("Region", "Europe");
  await fill("Tag", "billing");
  fireEvent.click(screen.getByLabelText(/Leave a private note/));
  await click(/^Connect$/);
  const source = { kind: "intercom", url: "eu", tag: "billing" };
  const added = { name: "intercom", since: null, source, sets_status: false, leaves_notes: true };
  await waitFor(() => expect(sent("add_channel")).toEqual([{ channel: added, secret: "token" }]));
});

test("sending together leaves out what needs a look, and names a mailbox for the rest", async () => {
  backlogView.set("replies");
  const rows = [
    readyReply("kim", { channel: "support" }),
    readyReply("tom"),
    readyReply("lee", { channel: "support", own_look: "A colleague has answered." }),
  ];
  const sent = open("backlog", {
    ready_replies: () => rows,
    channel_health: () => [channel("support")],
  });
  await screen.findByText(/Not sent with others: A colleague has answered/);
  fireEvent.click(screen.getByLabelText("Choose lee@example.com"));
  await ready("Save 3 replies");
  await click("Send 2 replies");
  await click("Send them");
  const replies = ["case_kim", "case_tom"].map((id) => ({ case: id, text: "Hello" }));
  await waitFor(() =>
    expect(sent("send_many")).toEqual([{ replies, shared: null, via: "support" }]),
  );
});

test.each([
  ["sign-in", { me: null }, "Person", "option", ["ada", "gil"]],
  ["assigning", {}, /^Assign$/, "menuitem", ["Assign to meM", "Assign to gil"]],
])("a service is not offered at %s", async (_, more, button, role, offered) => {
  const { people } = workspace();
  const service = people.slice(1).map((it) => ({ ...it, name: "bot", role: "service" as const }));
  const team = workspace({ people: [...people, ...service], ...more });
  const status = () => ({ workspace: team, fault: null, has_live: true });
  open("inbox", { status, case: () => caseFile("kim") }, "case_kim");
  await click(button);
  expect((await screen.findAllByRole(role)).map((it) => it.textContent)).toEqual(offered);
});

test("Slack's webhook can be pasted before Rust lists it", async () => {
  settingsPage.set("Keys");
  const sent = open("settings", { ...asAdmin, key_status: () => [] });
  await click("Paste Slack webhook");
  await fill("Webhook address", "https://hooks.example/1");
  await click("Store in the keyring");
  await waitFor(() => expect(sent("set_key")).toMatchObject([{ provider: "slack" }]));
});
