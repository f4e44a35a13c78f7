import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import type { BrowserContextOptions, Page } from "playwright-core";
import { writeLink } from "../src/work/link";
import type { Project } from "../src/work/project";
import { type Session, startSession } from "../tools/browser";

let session: Session;
before(async () => {
  session = await startSession();
});
after(() => session.close());

/** A test with a browser profile of its own. It fails if a page throws, breaks its policy or asks another site. */
export function browserTest(
  name: string,
  body: (page: Page, url: string) => Promise<void>,
  options: BrowserContextOptions = {},
): void {
  test(name, async () => {
    const context = await session.browser.newContext({ viewport: { width: 1400, height: 900 }, ...options });
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(`${error.error().stack}`));
    context.on("console", (message) => /Content Security/i.test(message.text()) && faults.push(message.text()));
    context.on("request", (request) => request.url().includes(session.url) || faults.push(request.url()));
    try {
      await body(await context.newPage(), session.url);
    } finally {
      await context.close();
    }
    assert.deepEqual(faults, []);
  });
}

export function shader(flags: string, text: string, inputs: Project["inputs"] = {}): Project {
  return { files: [{ name: "test.hlsl", text }], flags, inputs };
}

export async function openProject(page: Page, url: string, project: Project): Promise<void> {
  await page.goto(url + (await writeLink(project)));
  await page.getByRole("tab", { name: project.files[0]?.name }).waitFor();
}

/** Waits for an element that holds the text. */
export async function sees(page: Page, selector: string, hasText: string | RegExp): Promise<void> {
  await page.locator(selector, { hasText }).first().waitFor();
}

export async function press(page: Page, name: string | RegExp): Promise<void> {
  await page.getByRole("button", { name, exact: true }).click();
}

export async function replaceSource(page: Page, text: string): Promise<void> {
  await page.getByRole("textbox", { name: "Source" }).focus();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
}

/** The lines of the editor that are on the screen. */
export async function sourceText(page: Page): Promise<string> {
  return (await page.locator("#editor .cm-line").allTextContents()).join("\n");
}

export function pixelAt(page: Page, x: number, y: number): Promise<number[]> {
  const read = (canvas: HTMLCanvasElement, at: { x: number; y: number }) =>
    Array.from(canvas.getContext("2d")?.getImageData(at.x, at.y, 1, 1).data.slice(0, 3) ?? []);
  return page.locator("#pictures canvas").evaluate(read, { x, y });
}
