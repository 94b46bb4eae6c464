import { QueryClientProvider } from "@tanstack/react-query";
import { mockIPC } from "@tauri-apps/api/mocks";
import { act, renderHook, waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import { queries } from "../src/api/desk";
import { useSettled } from "../src/kit/useSettled";
import { useCheck } from "../src/reply/useCheck";
import { useDraft } from "../src/reply/useDraft";

function editor() {
  return renderHook((stored) => useDraft("case_1", stored, () => true), {
    initialProps: { text: "first", mine: false },
  });
}

test("a newer draft replaces one that nobody has touched", () => {
  const { result, rerender } = editor();
  rerender({ text: "second", mine: false });
  expect(result.current.text).toBe("second");
});

test("typed text is saved, and a newer draft is only offered", async () => {
  const saves: unknown[] = [];
  mockIPC((_, input) => saves.push(input));
  const { result, rerender } = editor();
  act(() => result.current.type("mine"));
  rerender({ text: "second", mine: false });
  expect(result.current).toMatchObject({ text: "mine", offered: "second" });
  await act(() => result.current.flush());
  expect(saves).toEqual([{ id: "case_1", text: "mine" }]);
});

test("a verdict is current only for the text that was checked", async () => {
  mockIPC((_, input) => input);
  const { result, rerender } = renderHook((text) => useCheck("case_1", text), {
    initialProps: "one",
    wrapper: (props) => <QueryClientProvider client={queries} {...props} />,
  });
  await waitFor(() => expect(result.current.current).toBe(true));
  rerender("two");
  expect(result.current.current).toBe(false);
  await waitFor(() => expect(result.current.current).toBe(true));
  expect(result.current.reply?.text).toBe("two");
});

test("a card ignores input when it appears, and again when its write changes", async () => {
  const { result, rerender } = renderHook((write) => useSettled({ current: null }, write), {
    initialProps: "write_1",
  });
  expect(result.current).toBe(false);
  await waitFor(() => expect(result.current).toBe(true), { timeout: 10_000 });
  rerender("write_2");
  expect(result.current).toBe(false);
});
