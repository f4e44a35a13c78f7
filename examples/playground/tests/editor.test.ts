import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { jobOf } from "../src/work/project";
import { ran } from "../tools/browser";
import { commandModule } from "./command";
import { browserTest, openProject, pixelAt, press, replaceSource, sees, shader, sourceText } from "./harness";

const LIT = `struct Light { float range; float4 color; };
ConstantBuffer<Light> light;
float4 main(float2 uv : UV) : SV_Target {
    float wave = sin(uv.x);
    return /* é😀 */ light.color * wave;
}`;

const SPLIT = {
  files: [
    {
      name: "shaders/main.hlsl",
      text: '#include "../lib/wave.hlsli"\nfloat main(float x : X) : SV_Target { return wave(x); }',
    },
    { name: "lib/wave.hlsli", text: "// A header.\nfloat wave(float x) { return cos(x) * GAIN; }" },
  ],
  flags: '-T ps_6_0 -D "GAIN=(1 + 2)" -Zi',
  inputs: {},
};

browserTest("an error is underlined at its place, and its fix repairs it", async (page, url) => {
  await openProject(page, url, shader("-T ps_6_0", LIT.replace("light.color", "light.colour")));
  await sees(page, "#problems .error", "has no member colour");
  assert.equal(await page.locator(".cm-lintRange-error").textContent(), "colour");
  await sees(page, "#output-panel", "There is no module yet");
  await press(page, /^Fix/);
  await sees(page, "#status", "Compiled");
  assert.equal(await sourceText(page), LIT);
});

browserTest("hover and completion come from the compiler", async (page, url) => {
  await openProject(page, url, shader("-T ps_6_0", LIT));
  await page.locator("#editor .cm-line").nth(4).getByText("color").hover();
  await sees(page, ".cm-tooltip-hover", /float4.*color.*offset 16/is);
  await page.keyboard.press("Escape");
  await page.getByRole("textbox", { name: "Source" }).press("Control+End");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("light.ra");
  await sees(page, ".cm-tooltip-autocomplete [aria-selected]", "range");
});

browserTest("a header is read as its shader sees it", async (page, url) => {
  const files = [
    { name: "a.hlsl", text: 'static int earlier;\n#include "b.h"' },
    { name: "b.h", text: "int f() { return earlier; }" },
  ];
  await openProject(page, url, { files, flags: "-T ps_6_0", inputs: {} });
  await page.getByRole("tab", { name: "b.h" }).click();
  await page.locator("#editor").getByText("earlier").hover();
  await sees(page, ".cm-tooltip-hover", "int earlier");
});

browserTest("the download is the command's module", async (page, url) => {
  await openProject(page, url, SPLIT);
  await ran(page);
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, /^Download/)]);
  assert.equal(download.suggestedFilename(), "main.spv");
  assert.deepEqual(readFileSync(await download.path()), commandModule(jobOf(SPLIT)));
});

browserTest("lines of source and of SPIR-V lead to each other, across files", async (page, url) => {
  await openProject(page, url, SPLIT);
  await ran(page);
  await page.getByRole("tab", { name: "lib/wave.hlsli" }).click();
  await page.locator("#editor .cm-line").nth(1).click();
  await sees(page, "#output .linked", " Cos ");
  await page.getByRole("tab", { name: "shaders/main.hlsl" }).click();
  await page.locator("#output .cm-line", { hasText: "OpFMul" }).click();
  await sees(page, "#editor .linked", "cos(x) * GAIN");
  assert.equal(await page.locator("#output .linked", { hasText: "OpStore" }).count(), 0);
});

browserTest("an edit that renumbers the ids leaves its line's SPIR-V in view", async (page, url) => {
  await page.goto(url);
  await ran(page);
  await page.locator("#editor .cm-line", { hasText: "return float4" }).click();
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.insertText(".bgra");
  await sees(page, "#output .linked", "OpVectorShuffle");
  await ran(page);
  const row = await page.locator("#output .linked", { hasText: "OpVectorShuffle" }).boundingBox();
  const panel = await page.locator("#output-panel").boundingBox();
  assert.ok(row && panel && row.y >= panel.y && row.y + row.height <= panel.y + panel.height);
});

browserTest("reflection draws the padding, and the Gen tab costs each line", async (page, url) => {
  await openProject(page, url, shader("-T ps_6_0 -fvk-use-gl-layout", LIT));
  await page.getByRole("tab", { name: "Reflection" }).click();
  await sees(page, "#output h3", "32 bytes, 12 of them padding");
  const titles = await page
    .locator(".layout [title]")
    .evaluateAll((cells) => cells.map((it) => it.getAttribute("title")));
  assert.deepEqual(titles, [
    "range: 4 bytes at offset 0",
    "Padding: 12 bytes at offset 4",
    "color: 16 bytes at offset 16",
  ]);
  await page.getByRole("tab", { name: "Gen cost" }).click();
  await page.locator("#output .cm-line", { hasText: "math.sin" }).click();
  await sees(page, "#editor .linked", "sin(uv.x)");
  await sees(page, "#editor .cost-margin", /[1-9]/);
});

browserTest("files are added, renamed, removed and brought back", async (page, url) => {
  await openProject(page, url, shader("-T ps_6_0", '#include "b.h"\nfloat4 main() : SV_Target { return GREY; }'));
  const name = async (button: string, text: string) => {
    await press(page, button);
    await page.getByRole("textbox", { name: "Name" }).fill(text);
    await page.keyboard.press("Enter");
  };
  await name("Add file", "test.hlsl");
  await sees(page, "#naming", "That name is taken");
  await press(page, "Cancel");
  await name("Add file", "a.h");
  await page.keyboard.insertText("#define GREY 0.2");
  await name("Rename", "b.h");
  await ran(page);
  await press(page, "Remove");
  await sees(page, "#problems", "b.h");
  await press(page, "Undo");
  await ran(page);
  assert.deepEqual(await pixelAt(page, 0, 0), [51, 51, 51]);
});

browserTest("wrong flags are errors, and -P shows its text", async (page, url) => {
  await openProject(page, url, SPLIT);
  for (const [flags, selector, text] of [
    ["-T ps_6_0 -nonsense", "#problems", "-nonsense"],
    ["-T ps_6_0 -Fo a.spv", "#problems", "-Fo works only with the command"],
    ["-D GAIN=7 -P", "#output", "cos(x) * 7"],
  ] as const) {
    await page.getByLabel("Flags").fill(flags);
    await sees(page, selector, text);
  }
});

browserTest("source text is only ever text", async (page, url) => {
  const markup = "<img src=x id=planted>";
  const text = `#warning ${markup}\n[numthreads(1, 1, 1)] void main() { printf("${markup}"); }`;
  await openProject(page, url, shader(`-T cs_6_0 -Zi -D "A=${markup}"`, text, { "Thread groups": markup }));
  await sees(page, "#problems", markup);
  await sees(page, "#output", markup);
  await press(page, "My shaders");
  await sees(page, "#library", markup);
  assert.equal(await page.locator("#planted").count(), 0);
});

browserTest("a fault of the compiler, or a compile that goes on and on, loses nothing", async (page, url) => {
  const nested = `${"if (x > 0) x--; else ".repeat(8000)} x = 0;`;
  await openProject(
    page,
    url,
    shader("-T ps_6_0", `// Mine.\nfloat main(float x : X) : SV_Target {\n${nested} return x; }`),
  );
  await sees(page, "#problems", "nested more deeply than the browser's stack allows");
  await page.reload();
  await sees(page, "#editor", "// Mine.");

  const doublings = Array.from({ length: 40 }, (_, n) => `#define M${n + 1} M${n} M${n}\n`).join("");
  await replaceSource(page, `#define M0\n${doublings}M40`);
  await sees(page, "#status", "Compiling…");
  await replaceSource(page, "float4 main() : SV_Target { return 1; }");
  await ran(page);
  assert.deepEqual(await pixelAt(page, 0, 0), [255, 255, 255]);
});
