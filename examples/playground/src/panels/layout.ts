// A buffer's layout, as a picture of 16 bytes to the row and as a table.

import type { DataType, Member } from "../compiler/protocol";
import { type Child, count, h, table } from "../dom";
import { memberPath, sizeOf } from "../run/values";

const ROW = 16;
/** The elements of an array that are drawn one by one. */
const DRAWN_ELEMENTS = 4;
/** What lies past this many pieces or members is left out. */
const MOST_PIECES = 200;

interface Piece {
  /** Padding has none. */
  label?: string;
  start: number;
  end: number;
  hue: number;
}

function* piecesOf(data: DataType, label: string, start: number, hue: number): Generator<Piece> {
  if (data.shape === "struct") {
    for (const [index, member] of data.members.entries()) {
      yield* piecesOf(member, memberPath(label, member), start + member.offset, hue + index);
    }
  } else if (data.shape === "array") {
    const length = data.length ?? 1;
    for (let index = 0; index < Math.min(length, DRAWN_ELEMENTS); index++) {
      yield* piecesOf(data.element, `${label}[${index}]`, start + index * data.stride, hue);
    }
    const rest = { start: start + DRAWN_ELEMENTS * data.stride, end: start + data.size, hue };
    if (length > DRAWN_ELEMENTS) yield { label: `${label}[${DRAWN_ELEMENTS}] to ${label}[${length - 1}]`, ...rest };
  } else if (data.shape === "matrix") {
    const [vectors, length] = data.row_major ? [data.rows, data.columns] : [data.columns, data.rows];
    for (let index = 0, at = start; index < vectors; index++, at += data.stride) {
      const name = `${label}, ${data.row_major ? "row" : "column"} ${index}`;
      yield { label: name, start: at, end: at + length * sizeOf(data.scalar), hue };
    }
  } else {
    yield { label, start, end: start + data.size, hue };
  }
}

function first<T>(items: Iterable<T>): T[] {
  const taken: T[] = [];
  for (const item of items) if (taken.push(item) === MOST_PIECES) break;
  return taken;
}

/** The pieces in order, with padding in the gaps. Bit-fields that share an integer become one piece. */
function withPadding(pieces: Piece[], size: number): Piece[] {
  const all: Piece[] = [];
  for (const piece of [...pieces.toSorted((a, b) => a.start - b.start), { start: size, end: size, hue: 0 }]) {
    const last = all.at(-1);
    const end = last?.end ?? 0;
    if (piece.start > end) all.push({ start: end, end: piece.start, hue: 0 });
    if (last && piece.start < end && piece.label) last.label += `, ${piece.label}`;
    else if (piece.end > piece.start) all.push({ ...piece });
  }
  return all;
}

function picture(pieces: Piece[]): HTMLElement {
  const cells: HTMLElement[] = [];
  for (const { label, start, end, hue } of pieces) {
    const title = `${label ?? "Padding"}: ${count(end - start, "byte")} at offset ${start}`;
    for (let at = start; at < end; ) {
      if (at % ROW === 0) cells.push(h("span.offset", {}, `${at}`));
      const bytes = Math.min(end - at, ROW - (at % ROW));
      const cell = h(label === undefined ? "span.padding" : "span.piece", { title }, label);
      cell.style.gridColumn = `span ${bytes}`;
      cell.style.setProperty("--hue", `${(250 + 67 * hue) % 360}`);
      cells.push(cell);
      // One row stands for all the whole rows of a long piece.
      at += bytes === ROW ? ROW * Math.floor((end - at) / ROW) : bytes;
    }
  }
  return h("div.layout", { role: "img", ariaLabel: "The layout that the table below lists" }, ...cells);
}

function* rowsOf(data: DataType | Member, path: string, offset: number): Generator<Child[]> {
  const stride = data.shape === "array" || data.shape === "matrix" ? `${data.stride}` : "";
  const bits = "bits" in data && data.bits ? `, bits ${data.bits[0]} to ${data.bits[0] + data.bits[1] - 1}` : "";
  const size = data.shape === "array" && data.length === null ? "unbounded" : `${data.size}`;
  if (path) yield [h("code", {}, path), h("code", {}, data.hlsl_type), `${offset}${bits}`, size, stride];
  if (data.shape === "array" && data.element.shape === "struct") yield* rowsOf(data.element, `${path}[0]`, offset);
  if (data.shape !== "struct") return;
  for (const member of data.members) yield* rowsOf(member, memberPath(path, member), offset + member.offset);
}

export function layoutOf(name: string, contents: DataType): Child[] {
  const isArray = contents.shape === "array";
  const size = isArray && contents.length === null ? contents.stride : contents.size;
  const found = first(piecesOf(contents, isArray ? name : "", 0, 0));
  const isWhole = found.length < MOST_PIECES;
  const pieces = withPadding(found, isWhole ? size : 0);
  const padding = pieces.reduce((sum, { label, start, end }) => sum + (label === undefined ? end - start : 0), 0);
  // The padding of what is not drawn is not counted.
  const isCounted = isWhole && !found.some(({ label }) => label?.includes(" to "));
  const facts = [
    count(size, "byte") + (isArray ? " for each element" : ""),
    isCounted && `${padding || "none"} of them padding`,
  ];
  return [
    h("h3", {}, h("code", {}, name), h("span.hint", {}, facts.filter(Boolean).join(", "))),
    picture(pieces),
    !isWhole && h("p.hint", {}, "Only the start of this buffer is shown."),
    table(["Member", "Type", "Offset", "Size", "Stride"], first(rowsOf(contents, isArray ? name : "", 0))),
  ];
}
