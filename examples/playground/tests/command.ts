import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Job } from "../src/compiler/protocol";

/** The module that the `hlspv` command makes of the same files and flags, or nothing if it reports an error. */
export function commandModule({ files, args }: Job): Buffer | undefined {
  const command = process.env.HLSPV_COMPILER;
  if (!command) throw new Error("HLSPV_COMPILER must name the hlspv command");
  const cwd = mkdtempSync(join(tmpdir(), "hlspv-playground-"));
  try {
    for (const { name, text } of files) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), text);
    }
    const { status, error } = spawnSync(command, [...args, `${files[0]?.name}`, "-Fo", "module.spv"], { cwd });
    if (error) throw error;
    return status === 0 ? readFileSync(join(cwd, "module.spv")) : undefined;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
