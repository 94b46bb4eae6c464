import { useState } from "react";
import { Button } from "./Button";

const FOLD_CHARS = 600;
const FOLD_LINES = 9;

/** Somebody's words, as text and nothing else, in their own direction. Long ones are folded. */
export function Prose({ text }: { text: string }) {
  const [whole, setWhole] = useState(false);
  const start = text.slice(0, FOLD_CHARS).split("\n", FOLD_LINES).join("\n");
  const long = text.length > start.length + 40 || text.split("\n").length > 2 * FOLD_LINES;
  return (
    <>
      <p className="prose" dir="auto">
        {long && !whole ? `${start.replace(/[\s\uD800-\uDBFF]+$/, "")}…` : text}
      </p>
      {long && (
        <Button kind="link" run={() => setWhole(!whole)}>
          {whole ? "Show less" : "Show all"}
        </Button>
      )}
    </>
  );
}
