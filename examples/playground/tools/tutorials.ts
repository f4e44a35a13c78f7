// Reads the tutorials in `examples`, which are the one source of the lessons' shaders and explanations.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "./paths";

export interface Tutorial {
  /** Such as `01_first_shader`. */
  name: string;
  /** From the root of the repository. */
  path: string;
  text: string;
  /** The first sentence of its opening comment. */
  summary: string;
  /** The paragraphs of that comment after the command that runs it. */
  explanation: string[];
}

export function readTutorials(): Tutorial[] {
  const entries = readdirSync(join(REPOSITORY, "examples")).filter((entry) => /^\d\d_/.test(entry));
  return entries.sort().map((entry) => {
    const path = entry.endsWith(".rs") ? `examples/${entry}` : `examples/${entry}/main.rs`;
    const text = readFileSync(join(REPOSITORY, path), "utf8").replaceAll("\r\n", "\n");
    const comment = Array.from(text.matchAll(/^\/\/! ?(.*)/gm), ([, line]) => line).join("\n");
    const [opening = "", ...rest] = comment
      .split("\n\n")
      .map((paragraph) => paragraph.replaceAll("\n", " ").replaceAll("**", ""));
    const explanation = rest.filter((paragraph) => !/^(`cargo |Needs )/.test(paragraph));
    return { name: entry.replace(".rs", ""), path, text, summary: opening.replace(/(?<=\.) .*/, ""), explanation };
  });
}

/** The value of one of a tutorial's constant strings. */
export function constantOf({ path, text }: Tutorial, name: string): string {
  const literal = new RegExp(String.raw`^const ${name}: &str =\s*(?:r#"([^]*?)"#|"((?:[^"\\]|\\[^])*)");`, "m");
  const [, raw, escaped] = literal.exec(text) ?? [];
  const unescaped = escaped?.replace(/\\(\n\s*|.)/g, (whole, what: string) => {
    if (!/^["\\\n]/.test(what)) throw new Error(`${path}: a lesson cannot hold the escape ${whole}`);
    return what.startsWith("\n") ? "" : what;
  });
  const value = raw ?? unescaped;
  if (value === undefined) throw new Error(`${path} has no \`const ${name}: &str\``);
  return `${value.trim()}\n`;
}
