// The compiler counts bytes of UTF-8, and the editor units of UTF-16.

import type { Text } from "@codemirror/state";
import type { Point, Range } from "../compiler/protocol";

export function byteOffset(text: Text, position: number): number {
  return new TextEncoder().encode(text.sliceString(0, position)).length;
}

function positionOf(text: Text, [number, column]: Point): number {
  const line = text.line(Math.max(1, Math.min(number, text.lines)));
  return line.from + new TextEncoder().encodeInto(line.text, new Uint8Array(Math.max(0, column - 1))).read;
}

export function spanOf(text: Text, { start, end }: Range): { from: number; to: number } {
  const from = positionOf(text, start);
  return { from, to: Math.max(from, positionOf(text, end)) };
}
