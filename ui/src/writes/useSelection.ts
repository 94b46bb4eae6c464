import { useState } from "react";
import type { WriteId, WriteView } from "../api/generated";

/** The first write is chosen at first, and stays chosen when others arrive above it. */
export function useSelection(writes: WriteView[]) {
  const [id, select] = useState<WriteId | null>(null);
  const write = writes.find((it) => it.id === id) ?? writes[0];
  if (write && write.id !== id) select(write.id);
  return [write, select] as const;
}
