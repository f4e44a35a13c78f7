import type { Job } from "../compiler/protocol";

export interface File {
  readonly name: string;
  readonly text: string;
}

/** All that a draft or a link holds. */
export interface Project {
  /** The first is compiled, and may include the others. */
  readonly files: readonly File[];
  readonly flags: string;
  /** What was typed into the fields of the Run panel, by their keys. */
  readonly inputs: Readonly<Record<string, string>>;
}

export const MOST_FILES = 64;

export function isFileName(name: string): boolean {
  return name.length <= 100 && name.split("/").every((part) => /^[\p{L}\p{N}_][\p{L}\p{N}_.+-]*$/u.test(part));
}

/** The project in data that came from outside, if it holds one. */
export function readProject(data: unknown): Project | undefined {
  const { files, flags, inputs } = Object(data);
  const isText = (value: unknown) => typeof value === "string";
  const isFile = (file: Partial<File> | null) =>
    isText(file?.text) && isText(file?.name) && isFileName(`${file?.name}`);
  if (!Array.isArray(files) || files.length === 0 || files.length > MOST_FILES || !files.every(isFile)) return;
  if (new Set(files.map((file) => file.name)).size < files.length) return;
  if (!isText(flags) || Object(inputs) !== inputs || !Object.values(inputs).every(isText)) return;
  // The editor has only line feeds, and the compiler's offsets must be into the same text.
  const clean = (text: string) => text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  return { files: files.map(({ name, text }) => ({ name, text: clean(text) })), flags, inputs: { ...inputs } };
}

export function isSameProject(first: Project, second: Project): boolean {
  const spell = ({ files, flags, inputs }: Project) => JSON.stringify([files, flags, inputs]);
  return spell(first) === spell(second);
}

/** Flags are split at spaces outside quotes, as a shell would. */
export function jobOf({ files, flags }: Project): Job {
  const words = flags.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return { files, args: words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2")) };
}
