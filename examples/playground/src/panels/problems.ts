import type { Marked, Problem, Range } from "../compiler/protocol";
import { button, byId, count, fill, h, prose, setText } from "../dom";

interface Actions {
  goTo(range: Range): void;
  fix(problem: Problem): void;
}

/** The line under the editor that says how the compile went. */
export function showStatus(state: "busy" | "good" | "warning" | "error", text: string): void {
  const status = byId("status");
  status.dataset.state = state;
  setText(status, text);
}

export function showProblems(problems: Problem[], actions: Actions): void {
  const errors = problems.filter(({ severity }) => severity === "error").length;
  const warnings = problems.length - errors;
  if (errors > 0) showStatus("error", count(errors, "error") + (warnings ? ` and ${count(warnings, "warning")}` : ""));
  else if (warnings > 0) showStatus("warning", `Compiled with ${count(warnings, "warning")}`);
  else showStatus("good", "Compiled");
  fill(byId("problems"), ...problems.map((problem) => entry(problem, actions)));
}

function entry(problem: Problem, { goTo, fix }: Actions): HTMLElement {
  const { severity, code, message, labels, notes, fixes } = problem;
  const place = ({ range }: Marked) => {
    const text = `${range.name}:${range.start[0]}`;
    return range.file === null ? h("span.place", {}, text) : button(text, () => goTo(range), { className: "place" });
  };
  const href = `manual/docs/codes.html#${code?.toLowerCase()}`;
  const [first] = labels;
  const remarks = labels.filter(({ text }) => text !== "");
  return h(
    `li.${severity}`,
    {},
    h(
      "p",
      {},
      h("strong", {}, severity),
      first && place(first),
      h("span", {}, ...prose(message)),
      code && h("a", { href, target: "_blank", title: "What this code means" }, code),
      fixes.length > 0 && button("Fix", () => fix(problem), { className: "small", ariaLabel: `Fix: ${message}` }),
    ),
    ...remarks.map((label) => h("p.hint", {}, label !== first && place(label), h("span", {}, ...prose(label.text)))),
    ...notes.map((note) => h("p.hint", {}, h("span", {}, ...prose(note)))),
  );
}
