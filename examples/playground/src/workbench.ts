import { Engine, Latest, type Program } from "./compiler/engine";
import type { Compiled, Cost, Place, Problem, Range } from "./compiler/protocol";
import { byId } from "./dom";
import { assist } from "./editor/assist";
import { SourceEditor } from "./editor/source";
import { FileBar } from "./panels/files";
import { lineCosts } from "./panels/gen";
import { OutputPanel } from "./panels/output";
import { showProblems, showStatus } from "./panels/problems";
import { RunPanel } from "./panels/run";
import { type File, jobOf, type Project } from "./work/project";

interface Owner {
  changed(project: Project): void;
  restorer(file: File): () => void;
}

/** The status mentions a compile only if it takes this long. */
const SLOW_MS = 500;
/** The simulator and the Gen backend wait for such a pause in typing. */
const PAUSE_MS = 120;

/** The editor and the panels, kept in step with one project. It knows nothing of drafts, links or lessons. */
export class Workbench {
  readonly #flags = byId<HTMLInputElement>("flags");
  readonly #compiler: Latest;
  readonly #editor: SourceEditor;
  readonly #fileBar: FileBar;
  readonly #output: OutputPanel;
  readonly #run: RunPanel;
  #project: Project = { files: [], flags: "", inputs: {} };
  #file = 0;
  /** What the project as it stands compiles to, once that is known. */
  #compiled?: Compiled;
  #cost?: Cost;
  #slow?: number;

  constructor(
    private readonly program: Promise<Program>,
    private readonly owner: Owner,
  ) {
    this.#compiler = new Latest(new Engine(program, 10));
    const queries = assist(new Engine(program, 5), () => ({ project: jobOf(this.#project), file: this.#file }));
    this.#editor = new SourceEditor(byId("editor"), queries, {
      edited: (text) =>
        this.#change({ files: this.#project.files.map((it, at) => (at === this.#file ? { ...it, text } : it)) }),
      moved: (line) => {
        this.#editor.highlight();
        this.#output.follow([this.#file, line]);
      },
    });
    this.#fileBar = new FileBar({
      files: () => this.#project.files,
      shown: () => this.#file,
      show: (index) => this.#showFile(index),
      change: (files, shown) => {
        this.#change({ files });
        this.#showFile(shown);
        this.#editor.focus();
      },
      restorer: owner.restorer,
    });
    this.#output = new OutputPanel(new Latest(new Engine(program, 20), PAUSE_MS), {
      picked: (place) => this.#reveal(place),
      costed: (cost) => {
        this.#cost = cost;
        this.#showCosts();
      },
    });
    this.#run = new RunPanel(new Latest(new Engine(program, 30), PAUSE_MS), (key, text) =>
      this.#change({ inputs: { ...this.#project.inputs, [key]: text } }),
    );
    this.#flags.oninput = () => this.#change({ flags: this.#flags.value });
  }

  get project(): Project {
    return this.#project;
  }

  load(project: Project): void {
    this.#editor.forget();
    this.#output.clear();
    this.#run.clear();
    this.#cost = undefined;
    this.#file = 0;
    this.update(project);
  }

  /** Shows another version of the same project. */
  update(project: Project): void {
    this.#project = project;
    this.#flags.value = project.flags;
    this.#compile();
    this.#showFile(Math.min(this.#file, project.files.length - 1));
  }

  focus(): void {
    this.#editor.focus();
  }

  #change(part: Partial<Project>): void {
    this.#project = { ...this.#project, ...part };
    this.owner.changed(this.#project);
    this.#compile();
  }

  async #compile(): Promise<void> {
    this.#compiled = undefined;
    this.#run.interrupt();
    // Until then, the status says how the loading goes.
    await this.program;
    this.#slow ??= window.setTimeout(() => showStatus("busy", "Compiling…"), SLOW_MS);
    const reply = await this.#compiler.ask({ ask: "compile", project: jobOf(this.#project) });
    if (!reply) return;
    clearTimeout(this.#slow);
    this.#slow = undefined;
    const refusal: Problem = { severity: "error", message: reply.refusal ?? "", notes: [], labels: [], fixes: [] };
    this.#present(reply.value ?? { text: null, problems: [refusal] });
  }

  #present(compiled: Compiled): void {
    const { files } = this.#project;
    // After a `#line`, the compiler's lines are not the editor's, and a fix would land in the wrong place.
    const isRenumbered = files.some(({ text }) => /^[ \t]*#[ \t]*(line|\d)/m.test(text));
    const isSafe = ({ fixes }: Problem) =>
      !isRenumbered && fixes.every(({ range }) => range.file !== null && range.file === fixes[0]?.range.file);
    const problems = compiled.problems.map((problem) => (isSafe(problem) ? problem : { ...problem, fixes: [] }));
    const current = { ...compiled, problems };
    this.#compiled = current;
    this.#output.show(jobOf(this.#project), compiled);
    this.#editor.mark(problems, this.#file);
    showProblems(problems, {
      goTo: (range) => this.#compiled === current && this.#goTo(range),
      fix: ({ fixes }) => {
        if (this.#compiled !== current || !fixes[0]) return;
        this.#goTo(fixes[0].range);
        this.#editor.apply(fixes);
      },
    });
    this.#run.show(this.#project, compiled.module?.reflection);
  }

  #showFile(index: number): void {
    const file = this.#project.files[index];
    if (!file) return;
    this.#file = index;
    this.#editor.show(file);
    this.#editor.mark(this.#compiled?.problems ?? [], index);
    this.#showCosts();
    this.#fileBar.render();
  }

  #showCosts(): void {
    this.#editor.showCosts(this.#cost ? lineCosts(this.#cost, this.#file) : []);
  }

  #goTo(range: Range): void {
    if (range.file !== null && range.file !== this.#file) this.#showFile(range.file);
    this.#editor.select(range);
  }

  #reveal(place?: Place): void {
    if (place && place[0] !== this.#file) this.#showFile(place[0]);
    this.#editor.highlight(place?.[1]);
  }
}
