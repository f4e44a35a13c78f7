// The numbers in a buffer, to and from the text of the Run panel's fields.

import type { DataType, Member, Scalar } from "../compiler/protocol";

/** The bytes of an inline SPIR-V type are shown one by one. */
export type Unit = Scalar | "u8";

/** A scalar, a vector or a row of a matrix. */
export interface Leaf {
  path: string;
  type: string;
  unit: Unit;
  /** Where each component lies. */
  offsets: number[];
  bits?: Member["bits"];
  /** Its index, if it is a row of a matrix. */
  row?: number;
}

export const sizeOf = (unit: Unit) => (unit === "bool" ? 4 : Number(unit.slice(1)) / 8);

export const memberPath = (path: string, { name }: Member) => (path && name ? `${path}.${name}` : path + name);

/** The leaves of a type at `offset`. An unbounded array is taken to have `elements`. */
export function* leavesOf(data: DataType | Member, path: string, offset: number, elements: number): Generator<Leaf> {
  const type = data.hlsl_type;
  const spaced = (length: number, step: number, first = offset) => Array.from({ length }, (_, at) => first + at * step);
  switch (data.shape) {
    case "scalar":
      return yield { path, type, unit: data.scalar, offsets: [offset], bits: "bits" in data ? data.bits : undefined };
    case "vector":
      return yield { path, type, unit: data.scalar, offsets: spaced(data.components, sizeOf(data.scalar)) };
    case "opaque":
      return yield { path, type: "bytes", unit: "u8", offsets: spaced(data.size, 1) };
    case "matrix":
      for (let row = 0; row < data.rows; row++) {
        const size = sizeOf(data.scalar);
        const [down, across] = data.row_major ? [data.stride, size] : [size, data.stride];
        const offsets = spaced(data.columns, across, offset + row * down);
        yield { path: `${path}[${row}]`, type, unit: data.scalar, offsets, row };
      }
      return;
    case "array":
      for (let index = 0; index < (data.length ?? elements); index++) {
        yield* leavesOf(data.element, `${path}[${index}]`, offset + index * data.stride, elements);
      }
      return;
    case "struct":
      for (const member of data.members) {
        yield* leavesOf(member, memberPath(path, member), offset + member.offset, elements);
      }
  }
}

const FLOATS = { f16: "Float16", f32: "Float32", f64: "Float64" } as const;
const SPECIAL_FLOATS = new Map([
  ["inf", Infinity],
  ["-inf", -Infinity],
  ["nan", NaN],
]);

const isFloat = (unit: Unit): unit is keyof typeof FLOATS => unit in FLOATS;

function readInteger(view: DataView, offset: number, size: number): bigint {
  return new Uint8Array(view.buffer, offset, size).reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n);
}

/** The fewest digits that give the same float back. */
function spellFloat(value: number, unit: keyof typeof FLOATS): string {
  const special = [...SPECIAL_FLOATS].find(([, it]) => Object.is(it, value));
  if (special) return special[0];
  const round = { f16: Math.f16round, f32: Math.fround, f64: Number }[unit];
  let digits = Number.isInteger(value) && Math.abs(value) < 1e9 ? 17 : 1;
  while (digits < 17 && round(Number(value.toPrecision(digits))) !== value) digits++;
  return `${Number(value.toPrecision(digits))}`;
}

export function readLeaf(view: DataView, { unit, offsets, bits }: Leaf): string {
  const [first, width] = bits ?? [0, 8 * sizeOf(unit)];
  const spell = (offset: number) => {
    if (isFloat(unit)) return spellFloat(view[`get${FLOATS[unit]}`](offset, true), unit);
    const value = readInteger(view, offset, sizeOf(unit)) >> BigInt(first);
    return unit.startsWith("i") ? BigInt.asIntN(width, value) : BigInt.asUintN(width, value);
  };
  return offsets.map(spell).join(" ");
}

/** Writes a leaf's numbers, or says what is wrong with them. One number stands for all the components. */
export function writeLeaf(view: DataView, leaf: Leaf, text: string): string | undefined {
  const words = text.split(/[\s,]+/).filter(Boolean);
  const { length } = leaf.offsets;
  if (words.length !== 1 && words.length !== length) return `takes ${length === 1 ? "a number" : `${length} numbers`}`;
  for (const [index, offset] of leaf.offsets.entries()) {
    const mistake = writeNumber(view, offset, leaf, words[index % words.length] ?? "");
    if (mistake) return mistake;
  }
}

function writeNumber(view: DataView, offset: number, { unit, bits }: Leaf, word: string): string | undefined {
  if (isFloat(unit)) {
    const value = SPECIAL_FLOATS.get(word) ?? Number(word);
    if (Number.isNaN(value) && word !== "nan") return `takes numbers, and \`${word}\` is not one`;
    view[`set${FLOATS[unit]}`](offset, value, true);
    return;
  }
  const [first, width] = bits ?? [0, 8 * sizeOf(unit)];
  const least = unit.startsWith("i") ? -(1n << BigInt(width - 1)) : 0n;
  const mask = (1n << BigInt(width)) - 1n;
  const digits = word.replace(/^true$/, "1").replace(/^false$/, "0");
  const value = /^(-?\d+|0x[\da-f]+)$/i.test(digits) ? BigInt(digits) : undefined;
  if (value === undefined || value < least || value > least + mask) {
    return `takes whole numbers from ${least} to ${least + mask}`;
  }
  const others = readInteger(view, offset, sizeOf(unit)) & ~(mask << BigInt(first));
  const stored = others | ((value & mask) << BigInt(first));
  for (let byte = 0; byte < sizeOf(unit); byte++)
    view.setUint8(offset + byte, Number((stored >> BigInt(8 * byte)) & 255n));
}
