import { call } from "../api/desk";

const EVERY_MS = 10_000;

/** Tells Rust, which owns the idle lock, that a person is here. Returns how to stop. */
export function reportActivity() {
  let last = 0;
  const stop = new AbortController();
  function report({ timeStamp }: Event) {
    if (timeStamp - last < EVERY_MS) return;
    last = timeStamp;
    call("touch", {});
  }
  for (const kind of ["keydown", "pointerdown", "wheel"]) {
    window.addEventListener(kind, report, { capture: true, passive: true, signal: stop.signal });
  }
  return () => stop.abort();
}
