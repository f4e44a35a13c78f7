// The Gen listing.

import type { Cost } from "../compiler/protocol";
import { count } from "../dom";
import type { Row } from "../editor/listing";
import { costNotes, type Note } from "../editor/marks";

export function genRows({ instructions }: Cost): Row[] {
  return instructions.flatMap(({ label, ...row }) => (label ? [{ text: label }, row] : [row]));
}

export function genSummary({ statistics }: Cost): string {
  const { simd, instructions, registers, spills, cycles, longest_path } = statistics;
  const counts = [count(instructions, "instruction"), count(registers, "register"), count(spills, "spill")];
  const facts = [`About ${count(cycles, "cycle")}, bound by ${longest_path.bound}`, `SIMD${simd}`, ...counts];
  return [...facts, "The margins give source lines and estimated cycles."].join(" · ");
}

/** The cycles of each line of one source file. */
export function lineCosts({ instructions }: Cost, file: number): Note[] {
  const lines = new Map<number, number>();
  for (const { place, cycles } of instructions) {
    if (place?.[0] === file) lines.set(place[1], (lines.get(place[1]) ?? 0) + cycles);
  }
  return costNotes([...lines]);
}
