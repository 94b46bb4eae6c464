import { useEffect, useReducer, useState } from "react";
import { age, moment, onTheMinute } from "../format/time";

/** It redraws only when its words have changed, and then together with every other. */
export function Age({ of, ago }: { of: string; ago?: boolean }) {
  const [, redraw] = useReducer((turn: number) => turn + 1, 0);
  // Loading the locale's dates would slow the launch, so they wait for the pointer.
  const [pointed, setPointed] = useState(false);
  const { words, lasts } = age(Math.max(0, Date.now() - Date.parse(of)));
  useEffect(() => {
    const timer = setTimeout(redraw, onTheMinute(lasts));
    return () => clearTimeout(timer);
  });
  return (
    <time
      dateTime={of}
      title={pointed ? moment(of) : undefined}
      onPointerEnter={() => setPointed(true)}
    >
      {ago ? (words ? `${words} ago` : "just now") : (words ?? "now")}
    </time>
  );
}
