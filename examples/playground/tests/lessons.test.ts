import { solved } from "../src/lessons/lesson";
import { lessonOf } from "../tools/lessons";
import { readTutorials } from "../tools/tutorials";
import { browserTest, press, replaceSource, sees } from "./harness";

browserTest("each exercise fails as it is given, and passes with its solution", async (page, url) => {
  await page.goto(url);
  await press(page, "Lessons");
  await press(page, /^1\. /);
  const lessons = readTutorials().map(lessonOf);
  for (const lesson of lessons) {
    await sees(page, "#lesson-title", lesson.title);
    await press(page, "Check");
    await sees(page, "#verdict", "Not yet");
    const { files, flags } = solved(lesson);
    for (const { name, text } of files) {
      await page.getByRole("tab", { name, exact: true }).click();
      await replaceSource(page, text);
    }
    await page.getByLabel("Flags").fill(flags);
    await press(page, "Check");
    await page.locator("#verdict:not([data-state=busy])").waitFor();
    const verdict = await page.locator("#verdict").textContent();
    if (!verdict?.includes("That is right")) throw new Error(`${lesson.name}: ${verdict}`);
    if (lesson !== lessons.at(-1)) await press(page, "Next →");
  }
  await page.reload();
  await press(page, "Lessons");
  await page
    .locator(".badge", { hasText: "Solved" })
    .nth(lessons.length - 1)
    .waitFor();
});
