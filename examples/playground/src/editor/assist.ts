// Hover and completion, which the compiler answers.

import { acceptCompletion, autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { EditorState, Extension } from "@codemirror/state";
import { activateHover, type EditorView, hoverTooltip, keymap } from "@codemirror/view";
import type { Engine } from "../compiler/engine";
import type { Completion, Job } from "../compiler/protocol";
import { h, prose } from "../dom";
import { byteOffset } from "./positions";

/** CodeMirror's icon for each of the compiler's kinds that has another name there. */
const ICONS: Record<string, string> = { Parameter: "variable", Field: "property", Macro: "constant" };

const sentence = (text: string) => text !== "" && h("p", {}, ...prose(text));

/** `context` gives the job as it stands, and the index of the file in the editor. */
export function assist(engine: Engine, context: () => { project: Job; file: number }): Extension {
  const subject = (state: EditorState, position: number) => {
    const { project, file } = context();
    return { project, at: { file, offset: byteOffset(state.doc, position) } };
  };

  const hover = hoverTooltip(
    async ({ state }, position) => {
      const word = state.wordAt(position);
      const found = word && (await engine.ask({ ask: "hover", ...subject(state, word.from) })).value;
      if (!word || !found) return null;
      const sentences = [found.documentation, ...found.facts].map(sentence);
      const dom = h("div.description", { role: "status" }, h("pre", {}, found.code), ...sentences);
      return { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
    },
    { hideOnChange: true },
  );

  const option = ({ name, kind, detail, documentation }: Completion, rank: number) => ({
    label: name,
    // Among names that match equally well, the compiler's order holds.
    sortText: `${rank}`.padStart(6, "0"),
    type: ICONS[kind] ?? kind.toLowerCase(),
    info: detail ? () => h("div.description", {}, h("pre", {}, detail), sentence(documentation)) : undefined,
  });

  const complete = async (typing: CompletionContext) => {
    const { state, pos, explicit } = typing;
    const word = typing.matchBefore(/\w*/);
    const isAsked = explicit || typing.matchBefore(/\b[A-Za-z_]\w*|(?:[A-Za-z_]\w*|[)\]])\.|::/);
    if (!word || !isAsked || /comment|string/i.test(syntaxTree(state).resolveInner(pos, -1).name)) return null;
    const wanted = new AbortController();
    typing.addEventListener("abort", () => wanted.abort(), { onDocChange: true });
    const { value } = await engine.ask({ ask: "complete", ...subject(state, pos) }, wanted.signal);
    return value ? { from: word.from, options: value.map(option) } : null;
  };

  const describe = (view: EditorView) => {
    activateHover(view, view.state.selection.main.head, 1, { until: (change) => Boolean(change.selection) });
    return true;
  };

  return [
    hover,
    autocompletion({ override: [complete] }),
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      { key: "Mod-i", run: describe },
    ]),
  ];
}
