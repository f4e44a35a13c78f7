import type { Latest } from "../compiler/engine";
import type { Reflection } from "../compiler/protocol";
import { byId, count, fill, h, prose, setText, table } from "../dom";
import { type Field, Plan, type Results, type Sheet, Unrunnable } from "../run/plan";
import { jobOf, type Project } from "../work/project";
import { pictureView } from "./picture";

/** The rows of a buffer that get a field. The others keep their initial values. */
const MOST_ROWS = 256;

/** Runs the shader after each change, and shows its picture or its buffers beside the inputs. */
export class RunPanel {
  readonly #toggle = byId<HTMLButtonElement>("run-toggle");
  /** For each container of fields, what it was made from. Fields are made anew only when that changes. */
  readonly #shapes = new Map<string, string>();
  #again?: () => void;
  #isRunning = false;

  constructor(
    private readonly simulator: Latest,
    private readonly typed: (key: string, text: string) => void,
  ) {
    this.#toggle.onclick = () => (this.#isRunning ? this.#halt("Stopped.") : this.#again?.());
  }

  clear(): void {
    this.#again = undefined;
    this.#halt("Waiting for the compiler…");
    this.#shapes.clear();
    for (const id of ["pictures", "settings", "sheets"]) fill(byId(id));
  }

  /** Drops a run whose shader has changed, so that it leaves the processor to the compile. */
  interrupt(): void {
    this.simulator.cancel();
  }

  /** `reflection` is absent if the project gave no module. */
  show(project: Project, reflection?: Reflection): void {
    this.#again = undefined;
    if (!reflection) {
      // The last results are only dimmed. A message would push the panels about at every half-typed word.
      this.#halt(this.#shapes.size > 0 ? "" : "The shader will run once it compiles to a module.");
      return;
    }
    try {
      const plan = new Plan(reflection, project.inputs);
      this.#showFields(plan);
      const { mistake } = plan;
      if (!mistake) this.#again = () => this.#run(project, plan);
      if (mistake) this.#halt(mistake, true);
      else this.#again?.();
    } catch (error) {
      if (!(error instanceof Unrunnable)) throw error;
      this.clear();
      this.#halt(error.message);
    }
  }

  async #run(project: Project, plan: Plan): Promise<void> {
    this.#enter("running", "");
    const reply = await this.simulator.ask({ ask: "run", project: jobOf(project), work: plan.work });
    if (!reply) return;
    if (!reply.value) return this.#halt(`The simulator cannot run this shader: ${reply.refusal}`, true);
    const results = plan.results(reply.value);
    this.#showResults(plan, results);
    const isEmpty = results.pictures.length + results.values.size === 0;
    this.#enter("done", isEmpty ? "The shader ran, and has no color or writable buffer to show." : "");
  }

  #halt(message: string, isError = false): void {
    this.simulator.cancel();
    this.#enter(isError ? "failed" : "idle", message);
  }

  #enter(state: "running" | "done" | "idle" | "failed", message: string): void {
    this.#isRunning = state === "running";
    byId("run").dataset.state = state;
    fill(byId("run-message"), ...prose(message));
    setText(this.#toggle, this.#isRunning ? "Stop" : "Run again");
    this.#toggle.disabled = !this.#again;
  }

  #showFields({ settings, sheets }: Plan): void {
    const remake = (id: string, shape: unknown, make: () => HTMLElement[]) => {
      if (this.#shapes.get(id) !== JSON.stringify(shape)) fill(byId(id), ...make());
      this.#shapes.set(id, JSON.stringify(shape));
    };
    const keys = (fields: Field[]) => fields.map(({ key, type }) => [key, type]);
    remake("settings", keys(settings), () => settings.map((field) => h("label", {}, field.key, this.#input(field))));
    const shape = sheets.map((sheet) => ({ ...sheet, fields: keys(sheet.fields) }));
    // Results come first, so that they are seen without scrolling.
    const ordered = sheets.toSorted((a, b) => Number(b.isWritten) - Number(a.isWritten));
    remake("sheets", shape, () => ordered.map((sheet) => this.#sheet(sheet)));

    const fields = new Map([...settings, ...sheets.flatMap((sheet) => sheet.fields)].map((it) => [it.key, it]));
    for (const input of byId("run").querySelectorAll("input")) {
      const field = fields.get(input.name);
      if (field && input !== document.activeElement) input.value = field.text;
      input.ariaInvalid = `${Boolean(field?.mistake)}`;
    }
  }

  #input({ key, text }: Field): HTMLInputElement {
    const input = h("input", { name: key, ariaLabel: key, value: text, spellcheck: false, autocomplete: "off" });
    input.oninput = () => this.typed(key, input.value);
    return input;
  }

  #sheet({ title, fields, isWritten }: Sheet): HTMLElement {
    const rows = fields.slice(0, MOST_ROWS).map((field) => {
      const after = isWritten ? [h("output", { name: field.key, ariaLive: "off" })] : [];
      return [h("code", {}, field.key), h("code.hint", {}, field.type), this.#input(field), ...after];
    });
    return h(
      "section",
      {},
      h("h3", {}, h("code", {}, title)),
      table(["Name", "Type", ...(isWritten ? ["Before", "After"] : ["Value"])], rows),
      fields.length > MOST_ROWS &&
        h("p.hint", {}, `The first ${MOST_ROWS} of ${count(fields.length, "row")} are shown.`),
    );
  }

  #showResults({ sheets }: Plan, { pictures, values }: Results): void {
    fill(byId("pictures"), ...pictures.map((picture) => pictureView(picture)));
    const before = new Map(sheets.flatMap(({ fields }) => fields.map(({ key, stored }) => [key, stored])));
    for (const output of byId("sheets").querySelectorAll("output")) {
      output.value = values.get(output.name) ?? "";
      output.classList.toggle("changed", output.value !== before.get(output.name));
    }
  }
}
