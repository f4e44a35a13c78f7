// Judges an exercise by compiling and running both the user's answer and the solution.

import type { Engine } from "../compiler/engine";
import type { Reply } from "../compiler/protocol";
import type { Picture } from "../run/images";
import { Plan, type Results, Unrunnable } from "../run/plan";
import { jobOf, type Project } from "../work/project";
import { type Lesson, solved } from "./lesson";

/** Why an answer is not right yet. */
export class Shortfall extends Error {
  constructor(
    message: string,
    readonly wanted?: Picture,
  ) {
    super(message);
  }
}

function answerIn<T>(reply: Reply<T>): T {
  if (reply.refusal !== undefined) throw new Shortfall(reply.refusal);
  return reply.value;
}

/** Throws a `Shortfall` unless `answer` solves the exercise. Both sides get the lesson's own inputs. */
export async function check(engine: Engine, lesson: Lesson, answer: Project): Promise<void> {
  const compile = async (project: Project) => {
    const { text, module } = answerIn(await engine.ask({ ask: "compile", project: jobOf(project) }));
    if (!text || !module) throw new Shortfall("The shader does not compile yet.");
    return { text, module };
  };
  const run = async (project: Project) => {
    try {
      const plan = new Plan((await compile(project)).module.reflection, lesson.project.inputs);
      if (plan.mistake) throw new Shortfall(`The lesson's inputs no longer fit the shader: ${plan.mistake}`);
      return plan.results(answerIn(await engine.ask({ ask: "run", project: jobOf(project), work: plan.work })));
    } catch (error) {
      throw error instanceof Unrunnable ? new Shortfall(error.message) : error;
    }
  };
  const cycles = async (project: Project) =>
    answerIn(await engine.ask({ ask: "cost", project: jobOf(project) })).statistics.cycles;
  const require = (text: string, patterns: [string, string][] = []) => {
    for (const [pattern, complaint] of patterns)
      if (!new RegExp(pattern, "m").test(text)) throw new Shortfall(complaint);
  };

  const { goal } = lesson;
  const { text } = await compile(answer);
  if (goal.isRun) compare(await run(answer), await run(solved(lesson)));
  require(text, goal.assembly);
  require(answer.files.map(({ text }) => text.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, "")).join("\n"), goal.source);
  if (goal.isAsCheap) {
    const [found, wanted] = [await cycles(answer), await cycles(solved(lesson))];
    if (found > 1.1 * wanted) throw new Shortfall(`It takes about ${found} cycles, and can be done in ${wanted}.`);
  }
}

function compare(found: Results, wanted: Results): void {
  for (const picture of wanted.pictures) {
    const { bytes } = found.pictures.find(({ name }) => name === picture.name) ?? {};
    const isNear = (byte: number, index: number) => index % 4 === 3 || Math.abs(byte - (bytes?.[index] ?? NaN)) <= 2;
    if (!picture.bytes.every(isNear)) throw new Shortfall("The picture should look like this one.", picture);
  }
  for (const [key, text] of wanted.values) {
    const got = found.values.get(key);
    if (got === undefined) throw new Shortfall(`The shader no longer writes \`${key}\`.`);
    const numbers = got.split(" ").map(Number);
    const isNear = (value: number, index: number) =>
      Math.abs(value - (numbers[index] ?? NaN)) <= 1e-5 * Math.abs(value);
    if (got !== text && !text.split(" ").map(Number).every(isNear)) {
      throw new Shortfall(`With the lesson's inputs, \`${key}\` should be ${text}, but it is ${got}.`);
    }
  }
}
