// Puts the page, the compiler that `../run` has built, and the manual into `dist`.

import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { lessonOf } from "./lessons";
import { buildManual } from "./manual";
import { PLAYGROUND, SITE } from "./paths";
import { readTutorials } from "./tutorials";

const tutorials = readTutorials();
const lessons = tutorials.map(lessonOf);

rmSync(SITE, { recursive: true, force: true });
await build({
  absWorkingDir: PLAYGROUND,
  entryPoints: { main: "src/main.ts", worker: "src/compiler/worker.ts", style: "src/style.css" },
  outdir: SITE,
  bundle: true,
  minify: true,
  loader: { ".hlsl": "text", ".hlsli": "text" },
  define: { LESSONS: JSON.stringify(lessons) },
});
for (const name of ["index.html", "icon.svg"]) cpSync(join(PLAYGROUND, "src", name), join(SITE, name));
cpSync(join(PLAYGROUND, "target/wasm32-unknown-unknown/release/playground.wasm"), join(SITE, "hlspv.wasm"));
buildManual(tutorials, lessons);
console.log(`Built ${SITE}`);
