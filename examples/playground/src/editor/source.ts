import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { type Diagnostic, diagnosticCount, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { Marked, Problem, Range } from "../compiler/protocol";
import { h, prose } from "../dom";
import type { File } from "../work/project";
import { colors, hlsl } from "./languages";
import { costMargin, isLinked, linkedLines, linkLines, type Note } from "./marks";
import { spanOf } from "./positions";
import { scrollToLine } from "./scroll";

interface Listener {
  edited(text: string): void;
  moved(line: number): void;
}

/** The editor. It shows one file at a time, and keeps the cursor and the history of each. */
export class SourceEditor {
  readonly #view: EditorView;
  readonly #extensions: Extension;
  #hidden = new Map<string, EditorState>();
  #name?: string;

  constructor(parent: HTMLElement, assist: Extension, listener: Listener) {
    this.#extensions = [
      [hlsl, colors, indentUnit.of("    "), indentOnInput(), bracketMatching(), closeBrackets(), history()],
      [lineNumbers(), costMargin.extension, linkedLines, highlightActiveLine(), highlightSpecialChars()],
      [assist, EditorView.lineWrapping],
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap, indentWithTab]),
      EditorView.contentAttributes.of({ "aria-label": "Source", "aria-describedby": "keys" }),
      EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
        if (docChanged) listener.edited(state.doc.toString());
        if (docChanged || selectionSet) listener.moved(this.line);
      }),
    ];
    this.#view = new EditorView({ parent });
  }

  /** The cursor's line. */
  get line(): number {
    const { doc, selection } = this.#view.state;
    return doc.lineAt(selection.main.head).number;
  }

  /** Drops the histories, before another project is shown. */
  forget(): void {
    this.#hidden.clear();
    this.#name = undefined;
  }

  show({ name, text }: File): void {
    if (this.#name) this.#hidden.set(this.#name, this.#view.state);
    this.#name = name;
    const kept = this.#hidden.get(name);
    const isCurrent = kept?.doc.toString() === text;
    this.#view.setState(kept && isCurrent ? kept : EditorState.create({ doc: text, extensions: this.#extensions }));
  }

  /** Underlines the problems that lie in the file of this index. */
  mark(problems: Problem[], file: number): void {
    const { state } = this.#view;
    const diagnostics = problems.flatMap((problem): Diagnostic[] => {
      const label = problem.labels.find(({ range }) => range.file === file);
      if (!label) return [];
      const lines = [problem.message, ...problem.notes];
      const renderMessage = () => h("div.description", {}, ...lines.map((line) => h("p", {}, ...prose(line))));
      const fix = { name: "Fix", apply: () => this.#view.state.doc === state.doc && this.apply(problem.fixes) };
      const actions = problem.fixes[0]?.range.file === file ? [fix] : [];
      const { severity, message } = problem;
      return [{ ...spanOf(state.doc, label.range), severity, message, renderMessage, actions }];
    });
    if (diagnostics.length + diagnosticCount(state) > 0) this.#view.dispatch(setDiagnostics(state, diagnostics));
  }

  apply(fixes: Marked[]): void {
    const changes = fixes.map(({ range, text }) => ({ ...spanOf(this.#view.state.doc, range), insert: text }));
    this.#view.dispatch({ changes, userEvent: "input.fix" });
    this.#view.focus();
  }

  select(range: Range): void {
    const { from, to } = spanOf(this.#view.state.doc, range);
    this.#view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.#view.focus();
  }

  /** Highlights a line, or none, and leaves the cursor where it is. */
  highlight(line?: number): void {
    const lines = line ? [line] : [];
    if (!isLinked(this.#view.state, lines)) this.#view.dispatch({ effects: linkLines.of(lines) });
    if (line) scrollToLine(this.#view, line);
  }

  showCosts(notes: Note[]): void {
    this.#view.dispatch({ effects: costMargin.show.of(notes) });
  }

  focus(): void {
    this.#view.focus();
  }
}
