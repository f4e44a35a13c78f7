// The built site in Chromium, for the tests, the benchmark and the README's picture.

import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { gzipSync } from "node:zlib";
import { type Browser, chromium, type Page } from "playwright-core";
import { SITE } from "./paths";
import { serveSite } from "./site";

export interface Session {
  browser: Browser;
  url: string;
  close(): Promise<void>;
}

function findChromium(): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((it) => join(it, name)),
  );
  const found = process.env.HLSPV_CHROMIUM ?? paths.find(existsSync);
  if (!found) throw new Error("Chromium is not on the path. Install it, or set HLSPV_CHROMIUM.");
  return found;
}

export async function startSession(): Promise<Session> {
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
  const server = await serveSite(0);
  const close = async () => {
    await browser.close();
    await server.close();
  };
  return { browser, url: server.url, close };
}

/** Waits until the shader that is open has run. */
export async function ran(page: Page): Promise<void> {
  await page.locator("#run[data-state=done]").waitFor();
}

/** Opens the playground, and gives the gzipped size of all that it fetches until its first picture. */
export async function firstLoad(page: Page, url: string): Promise<number> {
  const names = new Set<string>();
  page.on("request", (request) => request.url().startsWith(url) && names.add(request.url().slice(url.length)));
  await page.goto(url);
  await ran(page);
  return [...names].reduce((sum, name) => sum + gzipSync(readFileSync(join(SITE, name || "index.html"))).length, 0);
}
