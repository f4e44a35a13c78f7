import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { ran } from "../tools/browser";
import { browserTest, openProject, pixelAt, press, replaceSource, sees, shader } from "./harness";

const after = (page: Page) => page.locator("#sheets output").allTextContents();

browserTest("a pixel shader draws its inputs, its constants and a texture", async (page, url) => {
  const text = `float blue; Texture2D image; SamplerState filter;
    float4 main(float2 uv : UV, float2 at : POSITION) : SV_Target {
      return uv.y < 0.5 ? float4(uv.x, -at.y, blue, 1) : image.Sample(filter, uv);
    }`;
  await openProject(page, url, shader("-T ps_6_0", text, { "Picture size": "64", "$Globals.blue": "0.2" }));
  await ran(page);
  // The middle of this pixel is at 48.5 / 64 and 8.5 / 64.
  assert.deepEqual(await pixelAt(page, 48, 8), [193, 187, 51]);
  assert.deepEqual(await pixelAt(page, 36, 36), [143, 143, 191]);
});

browserTest("a compute shader shows its buffers, whose inputs can be edited", async (page, url) => {
  const text = `struct Item { float2 at; int low : 4; int high : 28; uint64_t wide; half small; };
    RWStructuredBuffer<Item> items;
    Buffer<int2> steps;
    cbuffer Frame { float2x2 turn; };
    struct Pushed { float gain; };
    [[vk::push_constant]] Pushed pushed;
    [[vk::constant_id(3)]] const int bias = 10;
    [numthreads(1, 1, 1)] void main() {
      Item it = items[0];
      it.at = mul(turn, it.at) * pushed.gain;
      it.low -= steps[0].y;
      it.high += bias;
      it.wide += 1;
      it.small *= 2;
      items[0] = it;
    }`;
  const inputs = {
    "Buffer length": "1",
    "items[0].at": "1 2",
    "items[0].high": "-100",
    "items[0].wide": "18446744073709551614",
    "items[0].small": "0.1",
    "Frame.turn[0]": "1 10",
    "pushed.gain": "0.5",
  };
  await openProject(page, url, shader("-T cs_6_2 -enable-16bit-types", text, inputs));
  await ran(page);
  assert.deepEqual(await after(page), ["10.5 1", "-1", "-90", "18446744073709551615", "0.2"]);
  await page.getByRole("textbox", { name: "bias" }).fill("many");
  await sees(page, "#run-message", "bias takes whole numbers");
  await page.getByRole("textbox", { name: "bias" }).fill("300");
  await sees(page, "#sheets output", /^200$/);
});

browserTest("a compute shader's image is shown", async (page, url) => {
  const text = `RWTexture2D<float4> image;
    [numthreads(8, 8, 1)] void main(uint2 id : SV_DispatchThreadID) { image[id] = float4(id / 255.0, 1, 1); }`;
  await openProject(page, url, shader("-T cs_6_0", text));
  await ran(page);
  assert.deepEqual(await pixelAt(page, 127, 20), [127, 20, 255]);
});

browserTest("an endless loop is reported, and a long run can be stopped", async (page, url) => {
  const waits = "RWStructuredBuffer<uint> data; [numthreads(1, 1, 1)] void main() { while (data[0] == 0) data[1]++; }";
  await openProject(page, url, shader("-T cs_6_0", waits));
  await sees(page, "#run-message", /endless loop/);
  await replaceSource(page, waits.replace("while", "if"));
  await ran(page);
  assert.deepEqual(await after(page), ["0", "2", "2", "3"]);

  await page.getByRole("textbox", { name: "Thread groups" }).fill("1024 1024 1024");
  await page.waitForTimeout(500);
  await press(page, "Stop");
  await sees(page, "#run-message", "Stopped.");
  await page.getByRole("textbox", { name: "Thread groups" }).fill("5 1 1");
  await sees(page, "#sheets output", /^6$/);
});

browserTest("a picture's bands join, also for derivatives", async (page, url) => {
  const text =
    "float4 main(float4 at : SV_Position) : SV_Target { return float4(at.xy - 0.5, ddy(at.y * at.y), 0) / 255; }";
  await openProject(page, url, shader("-T ps_6_0", text, { "Picture size": "101" }));
  await ran(page);
  for (const y of [0, 5, 6, 7, 53, 54, 100]) {
    assert.deepEqual(await pixelAt(page, 100, y), [100, y, 4 * Math.floor(y / 2) + 2]);
  }
});

browserTest("an edit takes over from a long picture without a new worker", async (page, url) => {
  const workers: unknown[] = [];
  page.on("worker", (worker) => workers.push(worker));
  const quick = "float4 main() : SV_Target { return 0; }";
  await openProject(page, url, shader("-T ps_6_0", quick, { "Picture size": "8" }));
  await ran(page);
  const before = workers.length;
  await page.getByRole("textbox", { name: "Picture size" }).fill("1024");
  await page.waitForTimeout(1200);
  await replaceSource(page, quick.replace("0", "1"));
  await page.getByRole("textbox", { name: "Picture size" }).fill("8");
  await ran(page);
  assert.deepEqual(await pixelAt(page, 7, 7), [255, 255, 255]);
  assert.equal(workers.length, before);
});

browserTest("what cannot be run says why", async (page, url) => {
  await openProject(page, url, shader("-T vs_6_0", "float4 main() : SV_Position { return 0; }"));
  await sees(page, "#run-message", "runs one pixel shader");
  await page.getByLabel("Flags").fill("-T ps_6_0");
  await replaceSource(page, "float4 big[100000]; float4 main(uint i : I) : SV_Target { return big[i]; }");
  await sees(page, "#run-message", "holds at most");
  await replaceSource(
    page,
    "Buffer<float> a : register(t0); cbuffer B : register(b0) { float b; }; float main() : SV_Target { return a[0] + b; }",
  );
  await sees(page, "#run-message", "both at binding 0");
});
