// Builds the manual with mdBook. Its pages are copies of the README, `docs` and `spec-notes`, laid out as in the
// repository so that their links hold. Its table of contents is the README's.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import type { Lesson } from "../src/lessons/lesson";
import { PLAYGROUND, REPOSITORY, SITE } from "./paths";
import type { Tutorial } from "./tutorials";

const BOOK = join(PLAYGROUND, "target/manual");
/** Code, in which nothing is a link, or else a link with its target and its fragment. */
const LINK = /^```[\s\S]*?^```|`[^`\n]*`|\]\(([^)#:]+)(#[^)]*)?\)/gm;
const LANGUAGES: Record<string, string> = { rs: "rust", hlsl: "cpp", hlsli: "cpp", h: "c", bzl: "python" };

const read = (path: string) => readFileSync(join(REPOSITORY, path), "utf8");
const fenced = (path: string) =>
  `\`\`\`\`${LANGUAGES[posix.extname(path).slice(1)] ?? "text"}\n${read(path)}\`\`\`\`\n`;

function write(path: string, text: string): void {
  mkdirSync(dirname(join(BOOK, "src", path)), { recursive: true });
  writeFileSync(join(BOOK, "src", path), text);
}

/** The Markdown pages in a folder that a page links to, in order, and then the folder's others. */
function pagesOf(folder: string, index: string): string[] {
  const links = Array.from(read(index).matchAll(/^\| .*/gm), ([row]) => [...row.matchAll(LINK)]).flat();
  const linked = links.flatMap(([, target]) => (target ? posix.join(posix.dirname(index), target) : []));
  const present = readdirSync(join(REPOSITORY, folder)).map((name) => `${folder}/${name}`);
  const pages = [...linked.filter((path) => present.includes(path)), ...present];
  return [...new Set(pages)].filter((path) => path.endsWith(".md") && path !== index);
}

export function buildManual(tutorials: Tutorial[], lessons: Lesson[]): void {
  rmSync(BOOK, { recursive: true, force: true });
  cpSync(join(PLAYGROUND, "manual"), BOOK, { recursive: true });

  /** The other files and folders that pages link to, each of which becomes a page. */
  const quoted = new Set<string>();
  const pageFor = (path: string): string => {
    if (!existsSync(join(REPOSITORY, path))) throw new Error(`the manual links to ${path}, which does not exist`);
    const tutorial = tutorials.find((it) => it.path === path);
    if (tutorial) return `examples/${tutorial.name}.md`;
    if (path.endsWith(".png")) cpSync(join(REPOSITORY, path), join(BOOK, "src", path));
    if (/\.png$|^(docs\/|spec-notes\/|README).*\.md$/.test(path)) return path.replace("README.md", "index.md");
    quoted.add(path);
    return `${path}.md`;
  };
  const entry = (path: string) => {
    const folder = posix.dirname(path);
    const relink = (whole: string, target?: string, fragment = "") =>
      target
        ? `](${posix.relative(folder, pageFor(posix.join(folder, target).replace(/\/$/, "")))}${fragment})`
        : whole;
    const text = read(path)
      .replace(LINK, relink)
      .replace(/^```(\w+) title=(\S+).*/gm, '<p class="file-name">$2</p>\n\n```$1')
      // The playground links to a diagnostic by its code alone.
      .replace(/^## ([A-Z]\d{4}): .*/gm, (heading, code) => `${heading} {#${code.toLowerCase()}}`)
      .replace(/^```hlsl/gm, "```cpp");
    write(pageFor(path), text);
    return `[${/^# (.*)/m.exec(text)?.[1]}](${pageFor(path)})`;
  };
  const tutorialEntry = ({ name, path }: Tutorial) => {
    const { title, summary } = lessons.find((lesson) => lesson.name === name) ?? {};
    const link = `<a class="try" href="../../index.html#lesson=${name}">Try it in the playground</a>`;
    write(pageFor(path), `# ${title}\n\n${summary}\n\n${link}\n\n<p class="file-name">${path}</p>\n\n${fenced(path)}`);
    return `[${title}](${pageFor(path)})`;
  };
  const quotedEntry = (path: string) => {
    const isFile = (path: string) => statSync(join(REPOSITORY, path)).isFile();
    const files = isFile(path) ? [path] : readdirSync(join(REPOSITORY, path)).map((name) => `${path}/${name}`);
    const sections = files.filter(isFile).map((file) => `<p class="file-name">${file}</p>\n\n${fenced(file)}`);
    write(`${path}.md`, [`# \`${path}\``, ...sections].join("\n\n"));
    return `[${path}](${path}.md)`;
  };

  const part = (title: string, entries: string[]) =>
    entries.length ? [`# ${title}`, ...entries.map((it) => `- ${it}`)] : [];
  const summary = [
    "# Summary",
    entry("README.md"),
    ...part("Manual", pagesOf("docs", "README.md").map(entry)),
    ...part("Tutorials", tutorials.map(tutorialEntry)),
    ...part("Spec notes", ["spec-notes/README.md", ...pagesOf("spec-notes", "spec-notes/README.md")].map(entry)),
    ...part("Example files", [...quoted].map(quotedEntry)),
  ];
  write("SUMMARY.md", summary.join("\n\n"));
  execFileSync("mdbook", ["build", BOOK, "--dest-dir", join(SITE, "manual")], { stdio: "inherit" });
}
