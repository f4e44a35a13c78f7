// Drives the extension in a running code-server, through Chromium. `tests/editors/run` starts that, and gives the
// address of a copy of `tests/editors/project` and the path of the browser.

import assert from "node:assert/strict";
import { chromium, type Page } from "playwright-core";

async function open(page: Page, name: string): Promise<void> {
  await page.locator(".explorer-item", { hasText: name }).dblclick();
  await page.locator(".tab.active", { hasText: name }).first().waitFor();
}

async function choose(page: Page, text: string): Promise<void> {
  await page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first().click();
}

async function runCommand(page: Page, title: string): Promise<void> {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(`>hlspv: ${title}`);
  await choose(page, title);
}

async function check(page: Page): Promise<void> {
  const status = page.locator("[id='hlspv.hlspv.hlspv.context']");
  const shows = (text: string): Promise<void> => page.locator(".view-line", { hasText: text }).first().waitFor();

  await open(page, "shade.hlsli");
  await status.filter({ hasText: "lit.hlsl (FOG=0)" }).waitFor();
  await status.click();
  await choose(page, "lit.hlsl (FOG=1)");
  await status.filter({ hasText: "lit.hlsl (FOG=1)" }).waitFor();
  assert.equal(await page.locator(".squiggly-error").count(), 0);

  await page.locator(".view-line", { hasText: "return tint" }).click();
  await page.keyboard.press("End");
  await page.keyboard.press("Backspace");
  await page.locator(".squiggly-error").waitFor();
  await page.keyboard.type(" * dens");
  await page.locator(".suggest-widget .monaco-list-row.focused", { hasText: "density" }).waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.type(";");
  await page.locator(".squiggly-error").waitFor({ state: "detached" });

  await runCommand(page, "Show the Gen Cost of Each Line");
  await shows("on Gen12LP");
  await open(page, "lit.hlsl");
  await status.filter({ hasText: "lit.hlsl (FOG=0)" }).waitFor();
  await shows("offset 16");
}

async function main(address?: string, executablePath?: string): Promise<void> {
  assert(address && executablePath, "usage: node test.ts ADDRESS CHROMIUM");
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  const browser = await chromium.launch({ executablePath, args });
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  try {
    await page.route((url) => url.origin !== new URL(address).origin, (route) => route.abort());
    await page.goto(address);
    await check(page);
  } finally {
    await page.screenshot({ path: "out/test.png" });
    await browser.close();
  }
}

void main(...process.argv.slice(2));
