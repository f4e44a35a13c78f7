import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { firstLoad, ran } from "../tools/browser";
import { SITE } from "../tools/paths";
import { browserTest, press, sees } from "./harness";

browserTest("the first load is at most 3 MB", async (page, url) => {
  const bytes = await firstLoad(page, url);
  assert.ok(bytes > 500_000 && bytes <= 3_000_000, `${bytes} bytes`);
});

browserTest("the keyboard reaches every part of the page, and gets out of the editors", async (page, url) => {
  await page.goto(url);
  await ran(page);
  const reached: string[] = [];
  while (reached.at(-1) !== "SPIR-V" && reached.length < 30) {
    if (reached.at(-1) === "Source") await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    reached.push(await page.locator(":focus").evaluate((it) => it.ariaLabel ?? (it.id || `${it.textContent}`)));
  }
  for (const stop of [
    "open-lessons",
    "share",
    "rings.hlsl",
    "flags",
    "Source",
    "Settings.tint",
    "spirv-tab",
    "download",
  ]) {
    assert.ok(reached.includes(stop), `${stop} is not among ${reached}`);
  }
  await page.keyboard.press("Control+End");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  await page.locator("#editor .linked").waitFor();
  await page.getByRole("tab", { name: "SPIR-V" }).press("ArrowRight");
  await sees(page, "#output h3", "Descriptors");
  await page.getByRole("textbox", { name: "Source" }).press("Control+End");
  for (const key of [
    "ArrowUp",
    "ArrowUp",
    "End",
    "Control+ArrowLeft",
    "Control+ArrowLeft",
    "Control+ArrowLeft",
    "ArrowLeft",
    "Control+i",
  ]) {
    await page.keyboard.press(key);
  }
  await sees(page, ".cm-tooltip-hover", "float3 color");
});

browserTest(
  "a narrow window needs no scrolling sideways, and the theme follows the system until it is chosen",
  async (page, url) => {
    await page.goto(`${url}#lesson=11_gen_kernel`);
    await sees(page, "#sheets output", "107");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    const [title, theme] = [await page.locator("h1").boundingBox(), await page.locator("#theme").boundingBox()];
    assert.ok(title && theme && theme.y < title.y + title.height, "the theme's button has no row of its own");
    const isDark = () =>
      page.evaluate(() => /^rgb\(\d\d?,/.test(getComputedStyle(document.documentElement).backgroundColor));
    assert.ok(await isDark());
    await press(page, "Dark theme");
    await page.reload();
    assert.ok(!(await isDark()));
  },
  { viewport: { width: 360, height: 700 }, colorScheme: "dark" },
);

browserTest(
  "in a narrow window, moving through the SPIR-V leaves the page where it is",
  async (page, url) => {
    await page.goto(url);
    await ran(page);
    const bottom = await page.evaluate(() => {
      scrollTo(0, document.body.scrollHeight);
      return scrollY;
    });
    await page.locator("#output .cm-line", { hasText: "OpExtInstImport" }).click({ position: { x: 20, y: 8 } });
    await sees(page, "#editor .linked", "distance");
    await page.keyboard.press("ArrowUp");
    await sees(page, "#editor .linked", "main");
    await page.evaluate(() => new Promise(requestAnimationFrame));
    assert.equal(await page.evaluate(() => scrollY), bottom);
  },
  { viewport: { width: 360, height: 560 } },
);

browserTest("the manual can be searched, and leads to the lessons", async (page, url) => {
  await page.goto(`${url}manual/index.html?search=scoreboard`);
  await sees(page, "#mdbook-searchresults", "The Gen backend");
  await page.goto(`${url}manual/examples/03_diagnostics.html`);
  await page.getByRole("link", { name: "Try it in the playground" }).click();
  const href = await page.getByRole("link", { name: "E0306" }).getAttribute("href");
  await page.goto(url + href);
  await sees(page, ":target", "E0306");
});

test("every link in the site leads to a page and a heading that exist", () => {
  const pages = readdirSync(SITE, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".html"));
  const read = (path: string) => readFileSync(join(SITE, path), "utf8");
  const broken = pages.flatMap((page) => {
    const links = [...read(page).matchAll(/<(?:a|img) [^>]*?(?:href|src)="([^"#:]*)(?:#([^"]*))?"/g)];
    const isBroken = ([, target, fragment]: RegExpExecArray) => {
      const path = target ? join(dirname(page), target) : page;
      if (!existsSync(join(SITE, path))) return true;
      return fragment && !fragment.startsWith("lesson=") && !read(path).includes(`id="${fragment}"`);
    };
    return links.filter(isBroken).map(([link]) => `${page}: ${link}`);
  });
  assert.ok(pages.length > 30);
  assert.deepEqual(broken, []);
});
