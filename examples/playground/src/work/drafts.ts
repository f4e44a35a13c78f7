import { isSameProject, type Project, readProject } from "./project";
import { onStored, recall, store, storedKeys } from "./storage";

/** A shader of the user's, or their work on a lesson. Each has a key of its own, so opening one never touches another. */
export interface Draft {
  readonly id: string;
  readonly project: Project;
  /** When it was last saved, in milliseconds since 1970. */
  readonly changed: number;
}

/** The number is the version of what is stored. */
const KEY = "draft:1:";

export const lessonId = (name: string) => `lesson:${name}`;

export class Drafts {
  /** What the browser would not store lasts at least as long as the page. */
  #unsaved = new Map<string, Draft>();

  get hasUnsaved(): boolean {
    return this.#unsaved.size > 0;
  }

  find(id: string): Draft | undefined {
    if (this.#unsaved.has(id)) return this.#unsaved.get(id);
    try {
      const { project: data, changed } = JSON.parse(recall(KEY + id) ?? "");
      const project = readProject(data);
      return project && { id, project, changed: Number(changed) };
    } catch {
      return undefined;
    }
  }

  /** All but the lessons, newest first. */
  own(): Draft[] {
    const stored = storedKeys().flatMap((key) => (key.startsWith(KEY) ? key.slice(KEY.length) : []));
    const ids = [...new Set([...stored, ...this.#unsaved.keys()])].filter((id) => !id.startsWith(lessonId("")));
    return ids.flatMap((id) => this.find(id) ?? []).sort((first, second) => second.changed - first.changed);
  }

  save(id: string, project: Project): void {
    const changed = Date.now();
    if (store(KEY + id, JSON.stringify({ project, changed }))) this.#unsaved.delete(id);
    else this.#unsaved.set(id, { id, project, changed });
  }

  /** The id of a draft that holds the project, which is a new one unless there is such a draft already. */
  adopt(project: Project): string {
    const same = this.own().find((draft) => isSameProject(draft.project, project));
    const id = same?.id ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
    this.save(id, project);
    return id;
  }

  remove(id: string): void {
    this.#unsaved.delete(id);
    store(KEY + id, null);
  }

  onChangedElsewhere(listener: (id: string) => void): void {
    onStored((key) => key.startsWith(KEY) && listener(key.slice(KEY.length)));
  }
}

/** A tab comes back to its own draft, and a new tab to the one that was opened last. */
export const lastOpened = {
  get: () => recall("open", "sessionStorage") ?? recall("open"),
  set(id: string): void {
    store("open", id, "sessionStorage");
    store("open", id);
  },
};
