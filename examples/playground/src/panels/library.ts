// The two dialogs from which a lesson or a draft is opened.

import { button, byId, type Child, count, fill, h, placeholder } from "../dom";
import type { Lesson } from "../lessons/lesson";
import { type Draft, type Drafts, lessonId } from "../work/drafts";
import type { Project } from "../work/project";
import { COMPUTE_STARTER, PIXEL_STARTER } from "../work/starters";
import { isSolved } from "./lesson";
import { notify } from "./notices";

interface Owner {
  openId(): string;
  open(id: string): void;
}

export function setUpLibrary(drafts: Drafts, owner: Owner): void {
  const dialog = byId<HTMLDialogElement>("library");
  const open = (id: string) => {
    dialog.close();
    owner.open(id);
  };
  const entry = (id: string, title: string, detail: string, ...rest: Child[]) => {
    const ariaCurrent = id === owner.openId() ? "true" : null;
    const content = [h("strong", {}, title), h("span.hint", {}, detail)];
    return h(
      "li",
      {},
      h("button.entry", { type: "button", onclick: () => open(id), ariaCurrent }, ...content),
      ...rest,
    );
  };
  const show = (title: string, ...children: Child[]) => {
    byId("library-title").textContent = title;
    fill(byId("library-body"), ...children);
    if (!dialog.open) dialog.showModal();
    const find = (selector: string) => byId("library-body").querySelector<HTMLElement>(selector);
    (find("[aria-current]") ?? find("button"))?.focus();
  };

  const lessonEntry = (lesson: Lesson, index: number) => {
    const badge = isSolved(lesson) && h("span.badge", {}, "✓ Solved");
    return entry(lessonId(lesson.name), `${index + 1}. ${lesson.title}`, lesson.summary.replaceAll("`", ""), badge);
  };
  byId("open-lessons").onclick = () => show("Lessons", h("ul.entries", {}, ...LESSONS.map(lessonEntry)));

  const remove = ({ id, project }: Draft) => {
    drafts.remove(id);
    showDrafts();
    const undo = () => {
      drafts.save(id, project);
      if (dialog.open) showDrafts();
    };
    notify(`Deleted \`${project.files[0]?.name}\`.`, { undo });
  };
  const draftEntry = (draft: Draft) => {
    const { files, flags } = draft.project;
    const name = files[0]?.name ?? "";
    const when = new Date(draft.changed).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const last =
      draft.id === owner.openId()
        ? h("span.badge", {}, "Open")
        : button("Delete", () => remove(draft), { className: "quiet", ariaLabel: `Delete ${name}` });
    return entry(draft.id, name, [count(files.length, "file"), flags, when].join(" · "), last);
  };
  const create = (label: string, project: Project) => button(label, () => open(drafts.adopt(project)));
  const showDrafts = () => {
    const own = drafts.own();
    show(
      "My shaders",
      h("p.actions", {}, create("New pixel shader", PIXEL_STARTER), create("New compute shader", COMPUTE_STARTER)),
      own.length > 0 ? h("ul.entries", {}, ...own.map(draftEntry)) : placeholder("What you write will be listed here."),
      h("p.hint", {}, "These are kept in this browser only. To keep one elsewhere, share it and save the link."),
    );
  };
  byId("open-drafts").onclick = showDrafts;
}
