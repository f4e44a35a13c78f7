// Measures the first load, and the time from a key's press to the frame that shows the new SPIR-V.

import { firstLoad, startSession } from "./browser";

const EDITS = 100;

const session = await startSession();
const page = await session.browser.newPage({ viewport: { width: 1440, height: 900 } });
console.log(`The first load is ${((await firstLoad(page, session.url)) / 1e6).toFixed(2)} MB with gzip.`);

// Each edit types over the last digit of a constant, which changes the module.
await page.locator("#editor .tok-number", { hasText: "2.5" }).click();
await page.keyboard.press("Control+ArrowRight");
const times: number[] = [];
for (let edit = 0; edit < EDITS; edit++) {
  await page.keyboard.press("Shift+ArrowLeft");
  const shown = await page.evaluateHandle(() => ({
    after: new Promise<number>((resolve) => {
      let pressed = 0;
      addEventListener("keydown", ({ timeStamp }) => (pressed ||= timeStamp), { once: true, capture: true });
      // The summary is written when the listing is, and a task that a frame starts runs once that frame is drawn.
      const observer = new MutationObserver(() => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
      });
      observer.observe(document.getElementById("output-summary") as Node, { childList: true });
    }),
  }));
  await page.keyboard.press(`${1 + (edit % 4)}`);
  times.push(await shown.evaluate(({ after }) => after));
  // A typist's pause, in which the simulator starts on the new picture.
  await page.waitForTimeout(150);
}
if ((await page.locator("#status").textContent()) !== "Compiled") throw new Error("the edits broke the shader");
times.sort((a, b) => a - b);
const at = (share: number) => times[Math.ceil(share * EDITS) - 1]?.toFixed(0);
console.log(
  `Of ${EDITS} edits, half show their SPIR-V within ${at(0.5)} ms, 95% within ${at(0.95)} ms and all within ${at(1)} ms.`,
);
await session.close();
