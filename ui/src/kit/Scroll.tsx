import type { ReactNode } from "react";

export function Scroll({ className, children }: { className: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div className={`scroll ${className}`} tabIndex={0}>
      {children}
    </div>
  );
}
