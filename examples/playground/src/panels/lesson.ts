import type { Engine } from "../compiler/engine";
import { button, byId, type Child, fill, h, prose } from "../dom";
import { check, Shortfall } from "../lessons/check";
import type { Edit, Lesson } from "../lessons/lesson";
import type { Project } from "../work/project";
import { recall, store } from "../work/storage";
import { pictureView } from "./picture";

interface Owner {
  project(): Project;
  open(lesson: Lesson): void;
  startOver(lesson: Lesson): void;
}

export const isSolved = ({ name }: Lesson) => recall(`solved:${name}`) !== null;

const paragraph = (text: string) => h("p", {}, ...prose(text));

function editView(edit: Edit): Child[] {
  return [
    h("p.hint", {}, ...prose(edit.file ? `In \`${edit.file}\`, replace the first with the second:` : "In the flags:")),
    h("pre", {}, h("del", {}, edit.old), h("ins", {}, edit.new)),
  ];
}

/** The column with a lesson's explanation and exercise. Without a lesson it is hidden. */
export function showLesson(lesson: Lesson | undefined, engine: Engine, owner: Owner): void {
  const panel = byId("lesson");
  panel.hidden = !lesson;
  if (!lesson) return;
  const index = LESSONS.indexOf(lesson);
  const step = (label: string, to?: Lesson) => button(label, () => to && owner.open(to), { disabled: !to });
  const verdict = h("div", { id: "verdict", role: "status" });
  const say = (state: string, ...children: Child[]) => {
    fill(verdict, ...children).dataset.state = state;
  };
  const judge = async () => {
    if (verdict.dataset.state === "busy") return;
    say("busy", paragraph("Checking…"));
    try {
      await check(engine, lesson, owner.project());
      store(`solved:${lesson.name}`, "");
      say("good", paragraph("That is right. Well done!"));
    } catch (error) {
      const wanted = error instanceof Shortfall && error.wanted && pictureView(error.wanted, "The goal");
      say("error", paragraph(`Not yet. ${error instanceof Error ? error.message : error}`), wanted);
    }
    verdict.scrollIntoView({ block: "nearest" });
  };

  fill(
    panel,
    h("p.eyebrow", {}, `Lesson ${index + 1} of ${LESSONS.length}`),
    h("h2", { id: "lesson-title", tabIndex: -1 }, lesson.title),
    ...lesson.explanation.map(paragraph),
    h(
      "section.exercise",
      {},
      h("h3", {}, "Your turn"),
      paragraph(lesson.task),
      h(
        "p.actions",
        {},
        button("Check", judge, { className: "primary" }),
        button("Start over", () => owner.startOver(lesson)),
      ),
      verdict,
      h("details", {}, h("summary", {}, "Show a solution"), ...lesson.solution.flatMap(editView)),
    ),
    h(
      "p",
      {},
      h("a", { href: `manual/examples/${lesson.name}.html`, target: "_blank" }, "Read this tutorial as a Rust program"),
    ),
    h(
      "nav.actions",
      { ariaLabel: "Lessons" },
      step("← Previous", LESSONS[index - 1]),
      step("Next →", LESSONS[index + 1]),
    ),
  ).scrollTop = 0;
}
