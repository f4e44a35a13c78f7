// The WebAssembly build, under Node, against the command.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { instantiate } from "../src/compiler/instance";
import { jobOf } from "../src/work/project";
import { REPOSITORY, SITE } from "../tools/paths";
import { commandModule } from "./command";

test("each shader test gives the command's bytes, or fails as it does", async (context) => {
  const module = await WebAssembly.compile(readFileSync(join(SITE, "hlspv.wasm")));
  let ask = await instantiate(module);
  const folder = join(REPOSITORY, "tests/shaders");
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const read = (name: string) => ({ name, text: readFileSync(join(folder, name), "utf8") });
  const headers = names.filter((name) => /\.(h|hlsli)$/.test(name)).map(read);
  const paths = names.filter((name) => name.endsWith(".hlsl"));
  let equal = 0;
  for (const path of paths) {
    const file = read(path);
    const flags = /\/\/ flags: (.*)/.exec(file.text)?.[1] ?? "";
    const project = jobOf({ files: [file, ...headers], flags, inputs: {} });
    if (project.args.includes("-P")) continue;
    const reply = ask({ ask: "compile", project });
    if ("isFault" in reply) {
      assert.match(`${reply.refusal}`, /stack allows/, path);
      context.diagnostic(`${path} overflows the stack`);
      ask = await instantiate(module);
    }
    const words = reply.value?.module?.words;
    const [found, wanted] = [words && Buffer.from(Uint32Array.from(words).buffer), commandModule(project)];
    assert.ok(found && wanted ? found.equals(wanted) : found === wanted, `${path} differs`);
    if (found) equal++;
  }
  context.diagnostic(`${equal} modules are equal`);
  assert.ok(equal > paths.length / 2, `only ${equal} of ${paths.length} compiled`);
});
