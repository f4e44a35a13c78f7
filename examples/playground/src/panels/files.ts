import { button, byId, fill, h, prose } from "../dom";
import { type File, isFileName, MOST_FILES } from "../work/project";
import { notify } from "./notices";
import { markTab, walkTabs } from "./tabs";

interface Owner {
  files(): readonly File[];
  shown(): number;
  show(index: number): void;
  /** Replaces the files, and shows one of them. */
  change(files: readonly File[], shown: number): void;
  /** What brings a removed file back into the project that is open now. */
  restorer(file: File): () => void;
}

/** The tabs of the files, and the buttons that add, rename and remove one. */
export class FileBar {
  readonly #list = byId("files");

  constructor(private readonly owner: Owner) {
    walkTabs(this.#list);
    byId("add-file").onclick = () => this.#add();
    byId("rename-file").onclick = () => this.#rename();
    byId("remove-file").onclick = () => this.#remove();
  }

  render(): void {
    const tabs = this.owner.files().map(({ name }, index) => {
      const title = index === 0 ? "This file is compiled" : `Use it with #include "${name}"`;
      const tab = button(name, () => this.owner.show(index), { role: "tab", title });
      markTab(tab, index === this.owner.shown());
      return tab;
    });
    const hadFocus = this.#list.contains(document.activeElement);
    fill(this.#list, ...tabs);
    if (hadFocus) tabs[this.owner.shown()]?.focus();
    byId<HTMLButtonElement>("remove-file").disabled = this.owner.shown() === 0;
    byId<HTMLButtonElement>("add-file").disabled = tabs.length >= MOST_FILES;
  }

  #add(): void {
    this.#askName("Add a file", "", (name) => {
      const files = this.owner.files();
      this.owner.change([...files, { name, text: "" }], files.length);
    });
  }

  #rename(): void {
    const old = this.owner.files()[this.owner.shown()]?.name ?? "";
    this.#askName("Rename the file", old, (name) => {
      const files = this.owner.files().map((file) => (file.name === old ? { ...file, name } : file));
      this.owner.change(files, this.owner.shown());
    });
  }

  #remove(): void {
    const [files, index] = [this.owner.files(), this.owner.shown()];
    const file = files[index];
    if (!file) return;
    notify(`Removed \`${file.name}\`.`, { undo: this.owner.restorer(file) });
    this.owner.change(files.toSpliced(index, 1), index - 1);
  }

  #askName(title: string, old: string, use: (name: string) => void): void {
    const dialog = byId<HTMLDialogElement>("naming");
    const input = byId<HTMLInputElement>("file-name");
    const complain = (text: string) => fill(byId("naming-mistake"), text && h("span", {}, ...prose(text)));
    byId("naming-title").textContent = title;
    input.value = old;
    complain("");
    byId("naming-form").onsubmit = (event) => {
      event.preventDefault();
      const name = input.value.trim();
      if (!isFileName(name)) return complain("Use letters, digits, `_`, `-` and `.`, with `/` between folders.");
      if (name !== old && this.owner.files().some((file) => file.name === name)) return complain("That name is taken.");
      dialog.close();
      use(name);
    };
    dialog.showModal();
    input.select();
  }
}
