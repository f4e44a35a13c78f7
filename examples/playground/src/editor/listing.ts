import { standardKeymap } from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import type { Place } from "../compiler/protocol";
import { differences } from "./differences";
import { colors } from "./languages";
import { costMargin, costNotes, isLinked, linkedLines, linkLines, originMargin } from "./marks";
import { scrollToLine } from "./scroll";

export interface Row {
  text: string;
  place?: Place | null;
  cycles?: number;
  /** It declares something for its line, and is none of that line's own code. */
  isDeclaration?: boolean;
}

/** Assembly whose lines are linked to the source. It is an editor, so that it can be searched and walked by keys. */
export class Listing {
  readonly #view: EditorView;
  #rows: Row[] = [];

  /** `picked` is told the source line of the row that the user moves to. */
  constructor(label: string, language: Extension, picked: (place?: Place) => void) {
    const extensions = [
      [language, colors, originMargin.extension, costMargin.extension, linkedLines],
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

  /** Shows other rows, and follows the cursor's line in them. */
  show(rows: Row[], cursor?: Place): void {
    this.#rows = rows;
    const origins = rows.flatMap(({ place }, index) =>
      place ? { line: index + 1, text: place[0] === 0 ? `${place[1]}` : `↳${place[1]}` } : [],
    );
    const cycles = rows.flatMap(({ cycles }, index): [number, number][] => (cycles ? [[index + 1, cycles]] : []));
    const lines = rows.map((row) => row.text);
    this.#view.dispatch({
      changes: differences(this.#view.state.doc, this.#view.viewport, lines),
      effects: [
        originMargin.show.of(origins),
        costMargin.show.of(costNotes(cycles)),
        linkLines.of(this.#linesOf(cursor)),
      ],
    });
    if (cursor) this.follow(cursor);
  }

  /** Highlights the rows that come from a source line, and brings the first of its code into view. */
  follow(place: Place): void {
    const lines = this.#linesOf(place);
    if (!isLinked(this.#view.state, lines)) this.#view.dispatch({ effects: linkLines.of(lines) });
    const first = lines.find((line) => !this.#rows[line - 1]?.isDeclaration) ?? lines[0];
    if (first) scrollToLine(this.#view, first);
  }

  #linesOf(wanted?: Place): number[] {
    const isWanted = (place?: Place | null) => wanted && place?.[0] === wanted[0] && place[1] === wanted[1];
    return this.#rows.flatMap(({ place }, index) => (isWanted(place) ? index + 1 : []));
  }
}
