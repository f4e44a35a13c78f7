import histogram from "./histogram.hlsl";
import palette from "./palette.hlsli";
import type { Project } from "./project";
import rings from "./rings.hlsl";

export const PIXEL_STARTER: Project = {
  files: [
    { name: "rings.hlsl", text: rings },
    { name: "palette.hlsli", text: palette },
  ],
  flags: "-T ps_6_0",
  inputs: { "Settings.center": "0.35 0.4", "Settings.tint": "0 0.15 0.3", "Settings.rings": "7" },
};

export const COMPUTE_STARTER: Project = {
  files: [{ name: "histogram.hlsl", text: histogram }],
  flags: "-T cs_6_0",
  inputs: {},
};
