import type { ChangeSpec, Text } from "@codemirror/state";

/** The one change, if any, that turns the text at `start` into another. */
function difference(start: number, old: string, text: string): ChangeSpec {
  if (old === text) return [];
  const shorter = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === text[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from: start + head, to: start + old.length - tail, insert: text.slice(head, text.length - tail) };
}

/**
 * The changes that make a document hold other lines. Each line that is drawn is changed by itself, so that it keeps its
 * elements and its place on the screen. What lies above those lines takes one change, and so does what lies below.
 */
export function differences(doc: Text, drawn: { from: number; to: number }, lines: string[]): ChangeSpec[] {
  const last = Math.min(doc.lineAt(drawn.to).number, doc.lines - 1, lines.length - 1);
  const changes: ChangeSpec[] = [];
  let done = 0;
  const change = (end: number, text: string[]) => {
    const { from } = doc.line(done + 1);
    changes.push(difference(from, doc.sliceString(from, end), text.join("\n")));
  };
  for (let line = doc.lineAt(drawn.from).number; line <= last; done = line++) {
    change(doc.line(line).to, lines.slice(done, line));
  }
  change(doc.length, lines.slice(done));
  return changes;
}
