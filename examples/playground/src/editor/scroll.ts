import type { EditorView } from "@codemirror/view";

/** Brings a line into view. CodeMirror's own scrolling would move the page as well, away from where the user works. */
export function scrollToLine(view: EditorView, line: number): void {
  view.requestMeasure({
    read: ({ state: { doc } }) => view.lineBlockAt(doc.line(Math.min(line, doc.lines)).from),
    write: ({ top, bottom }, { scrollDOM }) => {
      const { scrollTop, clientHeight } = scrollDOM;
      if (top < scrollTop || bottom > scrollTop + 0.7 * clientHeight) scrollDOM.scrollTop = top - clientHeight / 4;
    },
  });
}
