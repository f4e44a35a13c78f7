// Takes the README's picture.

import { join } from "node:path";
import { ran, startSession } from "./browser";
import { REPOSITORY } from "./paths";

const session = await startSession();
const page = await session.browser.newPage({ viewport: { width: 1280, height: 680 }, colorScheme: "dark" });
await page.goto(session.url);
await ran(page);
await page.locator("#editor .cm-line", { hasText: "return sin" }).click();
await page.locator("#output .linked").first().waitFor();
await page.mouse.move(0, 0);
await page.screenshot({ path: join(REPOSITORY, "docs/playground.png") });
await session.close();
