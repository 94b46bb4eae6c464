export const onMac = navigator.userAgent.includes("Mac OS");

const names: Record<string, string> = { mod: onMac ? "⌘" : "Ctrl", enter: "↵", escape: "Esc" };

/** A hint only: the help sheet is where a screen reader finds the shortcuts. */
export function Keys({ keys, spoken }: { keys: string; spoken?: boolean }) {
  const parts = keys.split("+").map((key) => names[key] ?? key.toUpperCase());
  return <kbd aria-hidden={!spoken}>{parts.join(" ")}</kbd>;
}
