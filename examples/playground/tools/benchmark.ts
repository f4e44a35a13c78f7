// Measures the first load, and the time from a key's press to the frame that shows the new SPIR-V.

import { loadavg } from "node:os";
import type { Page } from "playwright-core";
import { firstLoad, startSession } from "./browser";

const EDITS = 300;
/** The pauses between keys, in turn. The simulator starts on the new picture in all but the shortest. */
const PAUSES_MS = [150, 80, 200, 300, 170];

/** Presses a key, and gives the time until a frame is drawn in which the cursor's line has a negation, or has none. */
async function timeEdit(page: Page, key: string, isNegated: boolean): Promise<number> {
  const watch = (isNegated: boolean) => ({
    time: new Promise<number>((resolve, reject) => {
      let pressed = Number.NaN;
      addEventListener("keydown", ({ timeStamp }) => (pressed = timeStamp), { once: true, capture: true });
      // The summary is written whenever the listing is.
      const observer = new MutationObserver(() => {
        const rows = Array.from(document.querySelectorAll("#output .linked"), (row) => row.textContent).join();
        if (!rows.includes(" Exp ") || rows.includes("OpFNegate") !== isNegated) return;
        observer.disconnect();
        // A message that is sent from a frame's callback arrives once that frame is painted.
        const { port1, port2 } = new MessageChannel();
        port2.onmessage = () => resolve(performance.now() - pressed);
        requestAnimationFrame(() => port1.postMessage(null));
      });
      observer.observe(document.getElementById("output-summary") as Node, { childList: true });
      setTimeout(() => reject(new Error("the edit's SPIR-V did not appear")), 10_000);
    }),
  });
  const watching = await page.evaluateHandle(watch, isNegated);
  const [time] = await Promise.all([watching.evaluate(({ time }) => time), page.keyboard.press(key)]);
  return time;
}

console.log(`The machine's load is ${loadavg()[0]?.toFixed(1)}.`);
const session = await startSession();
const page = await session.browser.newPage({ viewport: { width: 1440, height: 900 } });
console.log(`The first load is ${((await firstLoad(page, session.url)) / 1e6).toFixed(2)} MB with gzip.`);

// The edits type a minus before `exp` and delete it again. Each changes the picture, and renumbers the ids that follow.
await page.locator("#editor .cm-line", { hasText: "return sin" }).click();
await page.keyboard.press("End");
for (const _ of "exp(-2.5 * reach);") await page.keyboard.press("ArrowLeft");
const times: number[] = [];
for (let edit = 0; edit < EDITS; edit++) {
  await page.waitForTimeout(PAUSES_MS[edit % PAUSES_MS.length] ?? 0);
  times.push(await (edit % 2 === 0 ? timeEdit(page, "-", true) : timeEdit(page, "Backspace", false)));
}
times.sort((a, b) => a - b);
const at = (share: number) => times[Math.ceil(share * EDITS) - 1]?.toFixed(0);
console.log(
  `Of ${EDITS} edits, half show their SPIR-V within ${at(0.5)} ms, 95% within ${at(0.95)} ms and all within ${at(1)} ms.`,
);
await session.close();
