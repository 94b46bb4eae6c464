const ADDRESS = /[^\s<>()[\]",;:@]{1,64}@[\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63})+/u;

/** A guess for the agent to confirm: the sender of pasted mail, or else the first address. */
export function addressIn(text: string): string {
  const start = text.slice(0, 20_000);
  const header = /^(?:reply-to|from):.*@.*$/im.exec(start)?.[0];
  return ADDRESS.exec(header ?? start)?.[0] ?? "";
}
