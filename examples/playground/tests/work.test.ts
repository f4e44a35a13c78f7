// Nothing that the user has written is ever lost.

import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import { writeLink } from "../src/work/link";
import { browserTest, openProject, press, replaceSource, sees, shader, sourceText } from "./harness";

const MINE = "// My own work: é😀";

browserTest("work survives a reload, and two tabs keep in step", async (page, url) => {
  await page.goto(url);
  await replaceSource(page, MINE);
  await page.getByLabel("Flags").fill("-T cs_6_6");
  await page.reload();
  assert.equal(await sourceText(page), MINE);
  assert.equal(await page.getByLabel("Flags").inputValue(), "-T cs_6_6");

  const other = await page.context().newPage();
  await other.goto(url);
  await replaceSource(other, "// From the other tab");
  await sees(page, "#editor", "From the other tab");
});

browserTest("a shared link holds the files, the flags and the inputs", async (page, url) => {
  await page.goto(url);
  await page.getByRole("textbox", { name: "Settings.rings" }).fill("3");
  await page.getByLabel("Flags").fill("-T ps_6_6");
  await page.getByRole("tab", { name: "palette.hlsli" }).click();
  await page.getByRole("textbox", { name: "Source" }).focus();
  await page.keyboard.insertText(`${MINE}\n`);
  await press(page, "Share");
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await page.evaluate(() => localStorage.clear());
  await page.goto("about:blank");
  await page.goto(link);
  await page.waitForURL(url);
  await page.getByRole("tab", { name: "palette.hlsli" }).click();
  await sees(page, "#editor", MINE);
  assert.equal(await page.getByLabel("Flags").inputValue(), "-T ps_6_6");
  assert.equal(await page.getByRole("textbox", { name: "Settings.rings" }).inputValue(), "3");
});

browserTest("a link's notice goes with Escape, or when another shader is opened", async (page, url) => {
  await page.goto(url);
  await press(page, "Share");
  await page.getByRole("textbox", { name: "Link" }).press("Escape");
  assert.equal(await page.locator(".notice").count(), 0);
  assert.equal(await page.locator(":focus").textContent(), "Share");
  await page.keyboard.press("Enter");
  await page.getByRole("textbox", { name: "Link" }).waitFor();
  await page.goto(`${url}#lesson=01_first_shader`);
  await sees(page, "#files", "dim.hlsl");
  assert.equal(await page.locator(".notice").count(), 0);
});

browserTest("a link of version 1 goes on opening", async (page, url) => {
  const json = '{"files":[{"name":"old.hlsl","text":"\\ufeff// One\\r\\n// Two"}],"flags":"-T ps_6_0","inputs":{}}';
  await page.goto(`${url}#v1=${deflateSync(json).toString("base64url")}`);
  await sees(page, "#files", "old.hlsl");
  assert.equal(await sourceText(page), "// One\n// Two");
});

browserTest("links, lessons and starting over leave the user's text alone", async (page, url) => {
  await page.goto(url);
  await replaceSource(page, MINE);
  await openProject(page, url, shader("-T ps_6_0", "// From a link"));
  await page.goto(`${url}#lesson=01_first_shader`);
  await sees(page, "#files", "dim.hlsl");
  await replaceSource(page, "// My answer");
  await press(page, "Start over");
  await sees(page, "#editor", "color * 0.5");
  for (const [name, text] of [
    [/^rings.hlsl/, MINE],
    [/^test.hlsl/, "// From a link"],
    [/^dim.hlsl/, "// My answer"],
  ] as const) {
    await press(page, "My shaders");
    await press(page, name);
    assert.equal(await sourceText(page), text);
  }
  await press(page, "My shaders");
  await press(page, "Delete rings.hlsl");
  await press(page, "Undo");
  await press(page, /^rings.hlsl/);
  assert.equal(await sourceText(page), MINE);
});

browserTest("a damaged link says so, and changes nothing", async (page, url) => {
  await page.goto(url);
  await replaceSource(page, MINE);
  const good = await writeLink(shader("-T ps_6_0", "// From a link"));
  const packed = (text: string) => `#v1=${deflateSync(text).toString("base64url")}`;
  for (const [fragment, complaint] of [
    [good.slice(0, -3), "damaged"],
    [good.replace(/(?<=^.{20})./, (letter) => (letter === "A" ? "B" : "A")), "damaged"],
    [good.replace("v1", "v2"), "newer playground"],
    ["#%zz", "damaged"],
    [packed("null"), "damaged"],
    [packed('{"files":[],"flags":"","inputs":{}}'), "damaged"],
    [packed('{"files":[{"name":"a","text":7}],"flags":"","inputs":{}}'), "damaged"],
    [packed(" ".repeat(5 << 20)), "at most 4 MiB"],
    ["#lesson=99_nothing", "does not exist"],
  ] as const) {
    await page.goto(url + fragment);
    await sees(page, ".notice.error", complaint);
    await press(page, "Dismiss");
    assert.equal(await sourceText(page), MINE);
  }
});

browserTest(
  "when storage is full, the page says so and keeps the text for as long as it is open",
  async (page, url) => {
    await page.addInitScript("Storage.prototype.setItem = () => { throw new Error('full'); }");
    await page.goto(url);
    await replaceSource(page, MINE);
    await sees(page, ".notice.error", "would not save");
    await openProject(page, url, shader("-T ps_6_0", "// From a link"));
    await press(page, "My shaders");
    await press(page, /^rings.hlsl/);
    assert.equal(await sourceText(page), MINE);
  },
);

browserTest("without the compiler, the page says so and still saves", async (page, url) => {
  await page.route("**/hlspv.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto(url);
  await sees(page, "#status", "could not be loaded");
  await replaceSource(page, MINE);
  await page.unrouteAll();
  await press(page, "Try again");
  await sees(page, "#status", "1 error");
  assert.equal(await sourceText(page), MINE);
});
