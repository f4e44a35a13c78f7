import type { Latest } from "../compiler/engine";
import type { Compiled, Cost, Job, Place } from "../compiler/protocol";
import { byId, type Child, count, fill, placeholder } from "../dom";
import { genAssembly, spirv } from "../editor/languages";
import { Listing, type Row } from "../editor/listing";
import { genRows, genSummary } from "./gen";
import { reflectionView } from "./reflection";
import { definitions, download, spirvRows } from "./spirv";
import { markTab, walkTabs } from "./tabs";

const TABS = ["spirv", "reflection", "gen"] as const;
type Tab = (typeof TABS)[number];

interface Listener {
  /** The user has moved to a row of a listing that comes from this line, or from none. */
  picked(place?: Place): void;
  /** The Gen listing is shown with these costs, or is not shown. */
  costed(cost?: Cost): void;
}

/** The SPIR-V, reflection and Gen tabs. Only the chosen one is kept up to date. */
export class OutputPanel {
  readonly #panel = byId("output-panel");
  readonly #listings: { spirv: Listing; gen: Listing };
  #tab: Tab = "spirv";
  /** The last compile that gave something to show. */
  #last?: { job: Job; compiled: Compiled };
  #isStale = false;
  #cursor: Place = [0, 1];

  constructor(
    private readonly estimator: Latest,
    private readonly listener: Listener,
  ) {
    const picked = (place?: Place) => listener.picked(this.#isStale ? undefined : place);
    this.#listings = {
      spirv: new Listing("SPIR-V", [spirv, definitions], picked),
      gen: new Listing("Gen assembly", genAssembly, picked),
    };
    walkTabs(byId("output-tabs"));
    for (const tab of TABS) byId(`${tab}-tab`).onclick = () => this.#choose(tab);
    byId("download").onclick = () => {
      if (this.#last?.compiled.module) download(this.#last.compiled.module, this.#last.job.files[0]?.name ?? "");
    };
  }

  /** Forgets the last module, before another project is shown. */
  clear(): void {
    this.estimator.cancel();
    this.#last = undefined;
    this.#cursor = [0, 0];
  }

  show(job: Job, compiled: Compiled): void {
    const wasShown = this.#last;
    this.#isStale = compiled.text === null;
    if (!this.#isStale) this.#last = { job, compiled };
    byId<HTMLButtonElement>("download").disabled = !compiled.module;
    byId("output").classList.toggle("stale", this.#isStale && Boolean(wasShown));
    if (!this.#isStale || !wasShown) this.#render();
  }

  follow(cursor: Place): void {
    this.#cursor = cursor;
    if (this.#tab !== "reflection" && !this.#isStale) this.#listings[this.#tab].follow(cursor);
  }

  #choose(chosen: Tab): void {
    this.#tab = chosen;
    for (const tab of TABS) markTab(byId(`${tab}-tab`), tab === chosen);
    this.#panel.setAttribute("aria-labelledby", `${chosen}-tab`);
    this.#panel.dataset.tab = chosen;
    this.#panel.tabIndex = chosen === "reflection" ? 0 : -1;
    this.estimator.cancel();
    this.listener.costed();
    this.#put("", placeholder("Compiling…"));
    this.#render();
  }

  #render(): void {
    const { job, compiled: { text, module } = {} as Partial<Compiled> } = this.#last ?? {};
    if (!module) {
      this.estimator.cancel();
      this.listener.costed();
    }
    if (!job || typeof text !== "string") {
      this.#put("", placeholder("There is no module yet. It will appear here once the shader has no errors."));
    } else if (this.#tab === "spirv") {
      const size =
        module && `${count(module.places.length, "instruction")} · ${count(4 * module.words.length, "byte")}`;
      const summary = size ? `${size} · Click a line to see its source.` : "";
      const rows = module ? spirvRows(text, module) : text.split("\n").map((text) => ({ text }));
      this.#list(this.#listings.spirv, rows, summary);
    } else if (!module) {
      this.#put("", placeholder("`-P` and `--emit` make no module."));
    } else if (this.#tab === "reflection") {
      this.#put("", ...reflectionView(module.reflection));
    } else {
      this.#estimate(job);
    }
  }

  async #estimate(project: Job): Promise<void> {
    const reply = await this.estimator.ask({ ask: "cost", project });
    if (!reply) return;
    const { value, refusal } = reply;
    this.listener.costed(this.#isStale ? undefined : value);
    if (!value) return this.#put("", placeholder(`There is no Intel Gen code for this shader: ${refusal}`));
    this.#list(this.#listings.gen, genRows(value), genSummary(value));
  }

  #list(listing: Listing, rows: Row[], summary: string): void {
    this.#put(summary, listing.element);
    listing.show(rows, this.#isStale ? undefined : this.#cursor);
  }

  #put(summary: string, ...children: Child[]): void {
    byId("output-summary").textContent = summary;
    // A listing that is put in again loses its focus and its place.
    if (this.#panel.firstChild !== children[0]) fill(this.#panel, ...children);
  }
}
