import { type Lesson, solved } from "../src/lessons/lesson";
import { EXERCISES } from "./exercises";
import { constantOf, type Tutorial } from "./tutorials";

/** Joins a tutorial to its exercise, and fails if the two have drifted apart. */
export function lessonOf(tutorial: Tutorial): Lesson {
  const { name, path, text, summary, explanation } = tutorial;
  const exercise = EXERCISES[name];
  if (!exercise) throw new Error(`${path} has no exercise in tools/exercises.ts`);
  if (explanation.length === 0) throw new Error(`${path} explains nothing in its opening comment`);
  const { title, files, flags, inputs = {}, task, solution, goal } = exercise;
  const values = flags.replace(/(?<!\S)-[TEDI] /g, "").split(/[ ="]+/);
  const stray = values.find((value) => !text.includes(value));
  if (stray) throw new Error(`${path} has no \`${stray}\`, which is in its lesson's flags`);

  const texts = Object.entries(files).map(([file, constant]) => ({ name: file, text: constantOf(tutorial, constant) }));
  const lesson = { name, title, summary, explanation, project: { files: texts, flags, inputs }, task, solution, goal };
  solved(lesson);
  return lesson;
}
