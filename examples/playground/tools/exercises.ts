// What a lesson adds to its tutorial. The shaders and the explanations stay in `examples`.

import type { Lesson } from "../src/lessons/lesson";
import type { Project } from "../src/work/project";

export interface Exercise extends Pick<Lesson, "title" | "task" | "solution" | "goal"> {
  /** Each file's name, and the tutorial's constant that holds its text. The first is compiled. */
  files: Record<string, string>;
  flags: string;
  inputs?: Project["inputs"];
}

export const EXERCISES: Record<string, Exercise> = {
  "01_first_shader": {
    title: "A first shader",
    files: { "dim.hlsl": "SHADER" },
    flags: "-T ps_6_0",
    task: "Make the shader return the negative of its input, `1 - color`. Watch the `OpFMul` in the SPIR-V become an `OpFSub`.",
    solution: [{ file: "dim.hlsl", old: "color * 0.5", new: "1 - color" }],
    goal: { isRun: true },
  },
  "02_includes_and_defines": {
    title: "Includes and macros",
    files: { "shaders/mist.hlsl": "SHADER", "common/fog.hlsli": "FOG" },
    flags: "-T ps_6_0 -I common -D DENSITY=0.25",
    task: "Give the fog a density of 4 by changing only the flags. Then add `-P` for a moment, to see what the preprocessor made.",
    solution: [{ old: "DENSITY=0.25", new: "DENSITY=4" }],
    goal: {
      isRun: true,
      source: [["exp\\(-DENSITY \\* depth\\)", "Leave the header as it was, and change the flags."]],
    },
  },
  "03_diagnostics": {
    title: "Errors and fixes",
    files: { "lit.hlsl": "SHADER" },
    flags: "-T ps_6_0",
    inputs: { "light.color": "2 1.2 0.4", "light.range": "2" },
    task: "Repair the shader with the Fix button under the editor. Then divide the color by the light's range. Type `light.` to see its members.",
    solution: [{ file: "lit.hlsl", old: "light.colour", new: "light.color / light.range" }],
    goal: { isRun: true },
  },
  "04_spirv_type": {
    title: "SPIR-V by name",
    files: { "palette.hlsl": "SHADER" },
    flags: "-T cs_6_0 -fspv-target-env=vulkan1.2 -O0",
    inputs: { "colors[0]": "200 100 50 255", "colors[1]": "100 20 5 0" },
    task: "Make `colors[2]` the first color minus the second. SPIR-V calls that instruction `OpISub`.",
    solution: [{ file: "palette.hlsl", old: "OpIAdd */ 128", new: "OpISub */ 130" }],
    goal: { isRun: true },
  },
  "05_wide_literals": {
    title: "Numbers and wide literals",
    files: { "tagged.hlsl": "SHADER" },
    flags: '-T cs_6_0 -D "OPERAND=uint, 0"',
    task: "Find `OpUnknown(60001` in the SPIR-V. Change `OPERAND` in the flags so that its one literal becomes the two words `!3 !5`.",
    solution: [{ old: "uint, 0", new: "uint64_t, 0x500000003" }],
    goal: { assembly: [["OpUnknown\\(60001, 4\\) !\\d+ !3 !5$", "The type does not end in the words `!3 !5`."]] },
  },
  "06_opaque_types": {
    title: "Opaque types",
    files: { "detail.hlsl": "SHADER" },
    flags: "-T ps_6_0",
    task: "Do without `detail`. Keep the combined image in a variable of type `Combined`, and multiply what it holds at `uv` by what it holds at `uv * 2`.",
    solution: [
      {
        file: "detail.hlsl",
        old: "return fetch(combine(albedo, filter), uv) * detail.Sample(uv * 8);",
        new: "Combined both = combine(albedo, filter);\n    return fetch(both, uv) * fetch(both, uv * 2);",
      },
    ],
    goal: { isRun: true, source: [["\\bCombined \\w+ =", "The shader has no variable of type `Combined`."]] },
  },
  "07_new_extension": {
    title: "An extension of your own",
    files: { "tiles.hlsl": "SHADER", "queue.hlsli": "HEADER" },
    flags: "-T cs_6_0",
    task: "The extension gains an instruction, 61004, which closes the queue that is its only operand. Give `Queue` a method `close` for it, and call that after the push.",
    solution: [
      {
        file: "queue.hlsli",
        old: "namespace detail {",
        new: "namespace detail {\ntemplate <typename Q> [[vk::ext_instruction(61004)]] void close(Q queue);",
      },
      {
        file: "queue.hlsli",
        old: "    void push(T item)",
        new: "    void close() { detail::close(handle); }\n    void push(T item)",
      },
      { file: "tiles.hlsl", old: "tiles.push(id.xy);", new: "tiles.push(id.xy);\n    tiles.close();" },
    ],
    goal: {
      assembly: [
        ["\\(61003, 3\\) (!\\d+) [^]*\\(61004, 2\\) \\1$", "No instruction 61004 takes the queue after the push."],
      ],
    },
  },
  "08_cooperative_matrices": {
    title: "Cooperative matrices",
    files: { "layer.hlsl": "SHADER" },
    flags: "-T cs_6_2 -enable-16bit-types -fspv-target-env=vulkan1.3",
    task: "Add the product to what `outputs` already holds, where now it is added to zero. The simulator has no cooperative matrices, so this is checked in the SPIR-V.",
    solution: [
      {
        file: "layer.hlsl",
        old: "Sum::Splat(0)",
        new: "Sum::Load<vk::CooperativeMatrixLayoutRowMajorKHR>(outputs, 0, 16)",
      },
    ],
    goal: {
      assembly: [
        [
          "(%\\d+) = OpCooperativeMatrixLoadKHR [^]*MulAddKHR %\\d+ %\\d+ %\\d+ \\1 ",
          "The third operand of the multiplication is not a matrix that was loaded.",
        ],
      ],
    },
  },
  "09_picture": {
    title: "Reflection, and a picture",
    files: { "ball.hlsl": "SHADER" },
    flags: "-T ps_6_0 -E pixel",
    inputs: { "Scene.radius": "0.8", "Scene.light": "-1 -1 1", "Scene.color": "1 0.5 0.2", "Scene.ambient": "0.45" },
    task: "The Reflection tab shows where `Scene` has room to spare. Add `float ambient` as its last member, and use it in place of the 0.2 that is added to the light.",
    solution: [
      { file: "ball.hlsl", old: "float3 color;", new: "float3 color;\n    float ambient;" },
      { file: "ball.hlsl", old: "(0.2 + saturate", new: "(ambient + saturate" },
    ],
    goal: { isRun: true },
  },
  "10_hot_reload": {
    title: "Permutations and hot reload",
    files: { "sky.hlsl": "SHADER" },
    flags: "-T ps_6_0 -DFOG=0 -DGAMMA=0",
    task: "Pick the permutation with gamma.",
    solution: [{ old: "GAMMA=0", new: "GAMMA=1" }],
    goal: { isRun: true },
  },
  "11_gen_kernel": {
    title: "Machine code for Intel GPUs",
    files: { "roots.hlsl": "SHADER" },
    flags: "-T cs_6_0",
    inputs: Object.fromEntries(Array.from({ length: 8 }, (_, n) => [`data[${n}]`, `${n * n}`])),
    task: "Make each element the sum of all eight square roots, with `WaveActiveSum`. That needs the flag `-fspv-target-env=vulkan1.1`. In the Gen cost tab, see how the lanes of one register are added to each other.",
    solution: [
      { file: "roots.hlsl", old: "sqrt(data[i]) + 100", new: "WaveActiveSum(sqrt(data[i]))" },
      { old: "cs_6_0", new: "cs_6_0 -fspv-target-env=vulkan1.1" },
    ],
    goal: { isRun: true },
  },
  "12_cost_report": {
    title: "What a line costs",
    files: { "ripple.hlsl": "SHADER" },
    flags: '-T ps_6_0 -D "BEND=offsets.Sample(filter, uv).xy"',
    task: "Open the Gen cost tab, and find the two dear lines. Save a third of the cycles by computing `BEND` from the `sin` of `uv`, in place of looking it up.",
    solution: [{ old: "offsets.Sample(filter, uv).xy", new: "0.01 * sin(40 * uv.yx)" }],
    goal: {
      isAsCheap: true,
      assembly: [[" Sin [^]*OpImageSample", "The shader should sample the colors at a place that a `sin` has bent."]],
    },
  },
};
