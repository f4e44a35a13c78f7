import { standardKeymap } from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import { type ChangeSpec, EditorState, type Extension } from "@codemirror/state";
import { drawSelection, EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import type { Place } from "../compiler/protocol";
import { colors } from "./languages";
import { costMargin, costNotes, linkedLines, linkLines, originMargin } from "./marks";

export interface Row {
  text: string;
  place?: Place | null;
  cycles?: number;
  /** It declares something for its line, and is none of that line's own code. */
  isDeclaration?: boolean;
}

/** The one change that turns a text into another. What it leaves alone keeps its place on the screen. */
function difference(old: string, text: string): ChangeSpec {
  const shorter = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === text[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
}

/** Assembly whose lines are linked to the source. It is an editor, so that it can be searched and walked by keys. */
export class Listing {
  readonly #view: EditorView;
  #rows: Row[] = [];

  /** `picked` is told the source line of the row that the user moves to. */
  constructor(label: string, language: Extension, picked: (place?: Place) => void) {
    const extensions = [
      [language, colors, originMargin.extension, costMargin.extension, linkedLines, drawSelection()],
      [highlightSpecialChars(), EditorState.readOnly.of(true), keymap.of([...standardKeymap, ...searchKeymap])],
      EditorView.contentAttributes.of({ "aria-label": label, inputmode: "none" }),
      EditorView.updateListener.of(({ selectionSet, state }) => {
        if (!selectionSet) return;
        const place = this.#rows[state.doc.lineAt(state.selection.main.head).number - 1]?.place ?? undefined;
        this.#view.dispatch({ effects: linkLines.of(this.#linesOf(place)) });
        picked(place);
      }),
    ];
    this.#view = new EditorView({ extensions });
  }

  get element(): HTMLElement {
    return this.#view.dom;
  }

  show(rows: Row[]): void {
    this.#rows = rows;
    const origins = rows.flatMap(({ place }, index) =>
      place ? { line: index + 1, text: place[0] === 0 ? `${place[1]}` : `↳${place[1]}` } : [],
    );
    const cycles = rows.flatMap(({ cycles }, index): [number, number][] => (cycles ? [[index + 1, cycles]] : []));
    this.#view.dispatch({
      changes: difference(this.#view.state.doc.toString(), rows.map((row) => row.text).join("\n")),
      effects: [originMargin.show.of(origins), costMargin.show.of(costNotes(cycles))],
    });
  }

  /** Highlights the rows that come from a source line, and brings the first of its code into view. */
  follow(place: Place): void {
    const lines = this.#linesOf(place);
    this.#view.dispatch({ effects: linkLines.of(lines) });
    const first = lines.find((line) => !this.#rows[line - 1]?.isDeclaration) ?? lines[0];
    if (!first) return;
    // CodeMirror's own scrolling would move the page as well, away from the source in a narrow window.
    this.#view.requestMeasure({
      read: (view) => view.lineBlockAt(view.state.doc.line(Math.min(first, view.state.doc.lines)).from),
      write: ({ top, bottom }, { scrollDOM }) => {
        const { scrollTop, clientHeight } = scrollDOM;
        if (top < scrollTop || bottom > scrollTop + 0.7 * clientHeight) scrollDOM.scrollTop = top - clientHeight / 4;
      },
    });
  }

  #linesOf(wanted?: Place): number[] {
    const isWanted = (place?: Place | null) => wanted && place?.[0] === wanted[0] && place[1] === wanted[1];
    return this.#rows.flatMap(({ place }, index) => (isWanted(place) ? index + 1 : []));
  }
}
