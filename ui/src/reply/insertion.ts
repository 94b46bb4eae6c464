/** `execCommand` is the one way to edit a text area that its undo history follows. */
export function replaceSelection(area: HTMLTextAreaElement, words: string) {
  area.focus();
  document.execCommand("insertText", false, words);
}

/** A label, and nothing but ids. */
const REFERENCES = /^[^\n:：]+[:：] ?\w+_\w+(, \w+_\w+)*$/;

/** Where words go while nobody has placed the caret: before the closing lines, if there are any. */
export function endOfBody(text: string) {
  const paragraphs = text.trimEnd().split("\n\n").slice(0, -1);
  if (REFERENCES.test(paragraphs.at(-1) ?? "")) paragraphs.pop();
  const closing = paragraphs.join("\n\n").length;
  return paragraphs.length > 1 ? closing : text.length;
}

/** `words`, with the spaces that keep them apart from their neighbours. */
export function spaced(words: string, before: string, after: string) {
  const left = /[^\s([“"。]$/.test(before) ? " " : "";
  const right = /^[\p{L}\p{N}]/u.test(after) ? " " : "";
  return left + words + right;
}

export function insertWords(area: HTMLTextAreaElement, words: string, caretPlaced: boolean) {
  const { value } = area;
  if (!caretPlaced) area.setSelectionRange(endOfBody(value), endOfBody(value));
  const [before, after] = [value.slice(0, area.selectionStart), value.slice(area.selectionEnd)];
  replaceSelection(area, spaced(words, before, after));
}
