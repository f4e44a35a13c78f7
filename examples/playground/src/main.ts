// Starts the page, and decides which draft or lesson is in the workbench.

import { Engine, loadProgram } from "./compiler/engine";
import { button, byId, fill, h, placeholder } from "./dom";
import type { Lesson } from "./lessons/lesson";
import { showLesson } from "./panels/lesson";
import { setUpLibrary } from "./panels/library";
import { clearNotice, notify } from "./panels/notices";
import { showStatus } from "./panels/problems";
import { setUpTheme } from "./panels/theme";
import { Drafts, lastOpened, lessonId } from "./work/drafts";
import { readLink, writeLink } from "./work/link";
import { type File, isSameProject, MOST_FILES, type Project } from "./work/project";
import { PIXEL_STARTER } from "./work/starters";
import { Workbench } from "./workbench";

const FIRST_DRAFT = "first";

// Without the compiler, the editor still works and saves. Questions then wait for ever.
const program = loadProgram().catch((error) => {
  showStatus("error", "The compiler could not be loaded");
  const retry = h(
    "p.placeholder",
    {},
    button("Try again", () => location.reload()),
  );
  fill(byId("output-panel"), placeholder(`The compiler could not be loaded. Your text is safe. (${error})`), retry);
  fill(byId("run-message"), "The shader cannot run without the compiler.");
  return new Promise<never>(() => {});
});
const drafts = new Drafts();
const examiner = new Engine(program, 30);
const workbench = new Workbench(program, { changed: (project) => save(openId, project), restorer });
let openId = FIRST_DRAFT;

function save(id: string, project: Project): void {
  const hadUnsaved = drafts.hasUnsaved;
  drafts.save(id, project);
  if (drafts.hasUnsaved && !hadUnsaved) {
    notify("This browser would not save your work, so a reload would lose it. Share it to get a link.", {
      isError: true,
    });
  }
}

function open(id: string): void {
  const lesson = LESSONS.find(({ name }) => lessonId(name) === id);
  const project = drafts.find(id)?.project ?? lesson?.project;
  if (!project && id !== FIRST_DRAFT) {
    open(drafts.own()[0]?.id ?? FIRST_DRAFT);
    return;
  }
  clearNotice();
  openId = id;
  lastOpened.set(id);
  showLesson(lesson, examiner, {
    project: () => workbench.project,
    open: ({ name }) => visit(lessonId(name)),
    startOver,
  });
  workbench.load(project ?? PIXEL_STARTER);
}

/** Opens what the user has asked for, and moves the focus there. */
function visit(id: string): void {
  open(id);
  if (byId("lesson").hidden) workbench.focus();
  else byId("lesson-title").focus();
}

function startOver({ name, project }: Lesson): void {
  const isChanged = !isSameProject(workbench.project, project);
  if (isChanged) drafts.adopt(workbench.project);
  drafts.remove(lessonId(name));
  visit(lessonId(name));
  if (isChanged) notify("The lesson is as it was at first. Your version is now in My shaders.");
}

function restorer(file: File): () => void {
  const id = openId;
  return () => {
    const project = drafts.find(id)?.project;
    const fits = project && project.files.length < MOST_FILES && project.files.every(({ name }) => name !== file.name);
    if (!fits) return visit(drafts.adopt({ files: [file], flags: project?.flags ?? "", inputs: {} }));
    save(id, { ...project, files: [...project.files, file] });
    visit(id);
  };
}

/** A link is opened as a draft of its own, and then leaves the address, so that a reload keeps any edits. */
async function followLink(): Promise<void> {
  const { hash, pathname, search } = location;
  if (hash.length <= 1) return;
  const name = /^#lesson=(.*)/.exec(hash)?.[1];
  const found = name === undefined ? await readLink(hash) : "This link names a lesson that does not exist.";
  if (name && LESSONS.some((lesson) => lesson.name === name)) {
    open(lessonId(name));
  } else if (typeof found === "string") {
    notify(`${found} Your own work is unchanged.`, { isError: true });
  } else {
    const hasOthers = drafts.own().length > 0;
    open(drafts.adopt(found));
    if (hasOthers) notify("This shader came from a link. What you wrote before is in My shaders.");
  }
  history.replaceState(null, "", pathname + search);
}

async function share(): Promise<void> {
  try {
    const link = new URL(await writeLink(workbench.project), location.href).href;
    const isCopied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    const extra = h("input", { value: link, readOnly: true, ariaLabel: "Link" });
    notify(isCopied ? "The link is copied." : "Copy this link.", { extra });
    extra.focus();
    extra.select();
  } catch (error) {
    notify(error instanceof Error ? error.message : `${error}`, { isError: true });
  }
}

setUpTheme();
setUpLibrary(drafts, { openId: () => openId, open: visit });
byId("share").onclick = share;
for (const close of document.querySelectorAll<HTMLElement>("dialog .close")) {
  close.onclick = () => close.closest("dialog")?.close();
}
// Two tabs with one draft follow each other, so that neither saves an old text over the other's.
drafts.onChangedElsewhere((id) => {
  const draft = id === openId && drafts.find(id);
  if (draft && !isSameProject(draft.project, workbench.project)) workbench.update(draft.project);
});
addEventListener("beforeunload", (event) => drafts.hasUnsaved && event.preventDefault());
addEventListener("hashchange", followLink);
open(lastOpened.get() ?? FIRST_DRAFT);
followLink();
