// What the source and the listings draw on their lines.

import { type EditorState, type Extension, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, GutterMarker, gutter } from "@codemirror/view";
import { h } from "../dom";

/** Highlights these lines, in rising order, in place of those before. */
export const linkLines = StateEffect.define<number[]>();

const LINKED = Decoration.line({ class: "linked" });
const isIn = (text: Text, line: number) => line >= 1 && line <= text.lines;

export const linkedLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const lines = effects.findLast((effect) => effect.is(linkLines))?.value as number[] | undefined;
    if (!lines) return docChanged ? Decoration.none : marks;
    return Decoration.set(
      lines.filter((line) => isIn(newDoc, line)).map((line) => LINKED.range(newDoc.line(line).from)),
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Whether just these lines are highlighted. */
export function isLinked(state: EditorState, lines: number[]): boolean {
  const linked: number[] = [];
  state.field(linkedLines).between(0, state.doc.length, (at) => void linked.push(state.doc.lineAt(at).number));
  return `${linked}` === `${lines}`;
}

/** A short text beside a line, on a bar that fills `share` of the margin. */
export interface Note {
  line: number;
  text: string;
  share?: number;
}

class NoteMarker extends GutterMarker {
  constructor(private readonly note: Note) {
    super();
  }

  eq({ note }: NoteMarker): boolean {
    return note.text === this.note.text && note.share === this.note.share;
  }

  toDOM(): Node {
    const element = h("span", {}, this.note.text);
    element.style.setProperty("--share", `${100 * (this.note.share ?? 0)}%`);
    return element;
  }
}

/** A margin of notes, and the effect that replaces them. */
function margin(className: string) {
  const show = StateEffect.define<Note[]>();
  const field = StateField.define<RangeSet<GutterMarker>>({
    create: () => RangeSet.empty,
    update(markers, { effects, changes, newDoc }) {
      const notes = effects.findLast((effect) => effect.is(show))?.value as Note[] | undefined;
      const marker = (note: Note) => new NoteMarker(note).range(newDoc.line(note.line).from);
      return notes
        ? RangeSet.of(notes.filter(({ line }) => isIn(newDoc, line)).map(marker), true)
        : markers.map(changes);
    },
  });
  const extension: Extension = [field, gutter({ class: className, markers: (view) => view.state.field(field) })];
  return { show, extension };
}

export const costMargin = margin("cost-margin");
export const originMargin = margin("origin-margin");

/** Notes for the cycles of each line, with the dearest filling the margin. */
export function costNotes(cycles: [line: number, cycles: number][]): Note[] {
  const most = cycles.reduce((most, [, cost]) => Math.max(most, cost), 1);
  return cycles.map(([line, cost]) => ({ line, text: Math.round(cost).toLocaleString("en"), share: cost / most }));
}
