import { join } from "node:path";

export const PLAYGROUND = join(import.meta.dirname, "..");
export const REPOSITORY = join(PLAYGROUND, "../..");
export const SITE = join(PLAYGROUND, "dist");
