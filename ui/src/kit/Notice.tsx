import { Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "../format/words";

export function Notice({ tone = "plain", children }: { tone?: Tone; children: ReactNode }) {
  return (
    <div className="notice" data-tone={tone} role={tone === "bad" ? "alert" : undefined}>
      {tone === "bad" || tone === "warn" ? <TriangleAlert /> : <Info />}
      <div className="stack tight grow">{children}</div>
    </div>
  );
}
