// The SPIR-V listing.

import type { Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import type { Module } from "../compiler/protocol";
import { h } from "../dom";
import type { Row } from "../editor/listing";

/** A string operand, such as the source under `-Zi`, may hold line breaks. */
const INSTRUCTION = /(?:"(?:[^"\\]+|\\[\s\S])*"|[^"\n]+)+/g;

/** The assembly with its opcodes in one column, and each line's place in the source. */
export function spirvRows(text: string, { places, words }: Module): Row[] {
  const lines = text.match(INSTRUCTION) ?? [];
  const comments = lines.length - places.length;
  const code = lines.findIndex((line) => /^%\d+ = OpFunction /.test(line));
  const width = `%${words[3]} = `.length;
  return lines.flatMap((line, index) => {
    if (index < comments) return { text: line };
    const aligned = " ".repeat(width - (/^%\d+ = /.exec(line)?.[0].length ?? 0)) + line;
    return aligned.split("\n").map((text) => ({ text, place: places[index - comments], isDeclaration: index < code }));
  });
}

/** Pointing at an id shows the instruction that defines it, and its name. */
export const definitions: Extension = hoverTooltip(({ state }, position) => {
  const word = state.wordAt(position);
  const id = word && state.sliceDoc(word.from - 1, word.to);
  if (!word || !id || !/^%\d+$/.test(id)) return null;
  const lines = state.doc.toString().match(new RegExp(`(?<=^ *)(${id} = |OpName ${id} ).*`, "gm"));
  const dom = h("div.description", {}, h("pre", {}, lines?.join("\n")));
  return lines && { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
});

export function download({ words }: Module, sourceName: string): void {
  const href = URL.createObjectURL(new Blob([Uint32Array.from(words)]));
  h("a", { href, download: `${sourceName.replace(/^.*\/|\.\w*$/g, "")}.spv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
