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
    flags: "-T cs_6_0 -fspv-target-env=vulkan1.2",
    inputs: { "colors[0]": "200 100 50 255", "colors[1]": "100 20 5 0" },
    task: "Make `colors[2]` the first color minus the second, byte by byte. Type `spv::IS` to find the instruction.",
    solution: [
      {
        file: "palette.hlsl",
        old: "spv::IAdd<Byte4>(spv::CompositeExtract<Byte4>(both, 1), 16)",
        new: "spv::ISub<Byte4>(colors[0], colors[1])",
      },
    ],
    goal: { isRun: true },
  },
  "05_wide_literals": {
    title: "Wide literals",
    files: { "words.hlsl": "SHADER" },
    flags: "-T cs_6_0",
    inputs: { "numbers[0]": "40000" },
    task: "With one 64-bit literal, spell a signed integer of 16 bits, which takes 2 bytes. Cut `numbers[0]` down to that type, widen it again, and store it in `numbers[3]`.",
    solution: [
      {
        file: "words.hlsl",
        old: "    numbers[1] =",
        new: `    using Short = vk::SpirvType<spv::OpTypeInt, 2, 2, Words<uint64_t, 0x100000010> >;
    numbers[3] = spv::SConvert<int>(spv::SConvert<Short>(numbers[0]));
    numbers[1] =`,
      },
    ],
    goal: { isRun: true, assembly: [["OpTypeInt 16 1", "The module has no `OpTypeInt 16 1`."]] },
  },
  "06_opaque_types": {
    title: "Opaque types",
    files: { "detail.hlsl": "SHADER" },
    flags: "-T ps_6_0",
    task: "Do without `detail`. Multiply `blurred` by a second sample of `both`, at `uv * 2` and with no bias.",
    solution: [
      { file: "detail.hlsl", old: "detail.Sample(uv * 8)", new: "spv::ImageSampleImplicitLod<float4>(both, uv * 2)" },
    ],
    goal: {
      isRun: true,
      assembly: [["ImplicitLod %\\d+ (%\\d+) [^]*ImplicitLod %\\d+ \\1 ", "`both` is not sampled twice."]],
    },
  },
  "07_new_extension": {
    title: "A new extension, in numbers",
    files: { "tiles.hlsl": "SHADER", "queue.hlsli": "HEADER" },
    flags: "-T cs_6_0",
    task: "The extension gains an instruction, 61004, which closes the queue that is its only operand. Give `Queue` a method `close` for it, and call that after the push. The simulator cannot run a made-up extension, so this is checked in the SPIR-V.",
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
    task: "Add the product to the matrix that `outputs` already holds, where now it is added to zero. The simulator has no cooperative matrices, so this is checked in the SPIR-V.",
    solution: [
      {
        file: "layer.hlsl",
        old: "spv::CompositeConstruct<Sum>(0)",
        new: "spv::CooperativeMatrixLoadKHR<Sum>(outputs[0], by_rows, side)",
      },
    ],
    goal: {
      assembly: [
        [
          "(%\\d+) = OpCooperativeMatrixLoadKHR [^]*MulAddKHR %\\d+ %\\d+ %\\d+ \\1\\b",
          "The third operand of the multiplication is not a matrix that was loaded.",
        ],
      ],
    },
  },
  "09_picture": {
    title: "Reflection, and a picture",
    files: { "ball.hlsl": "SHADER" },
    flags: "-T ps_6_0 -E pixel",
    inputs: { "Scene.light": "-1 -1 1", "Scene.color": "1 0.5 0.2", "Scene.ambient": "0.45" },
    task: "Only the pixel shader runs here. The Reflection tab shows where `Scene` has room to spare. Add `float ambient` as its last member, and use it in place of the 0.2 that is added to the light.",
    solution: [
      { file: "ball.hlsl", old: "float3 color;", new: "float3 color;\n    float ambient;" },
      { file: "ball.hlsl", old: "(0.2 + saturate", new: "(ambient + saturate" },
    ],
    goal: { isRun: true },
  },
  "10_hot_reload": {
    title: "Permutations and hot reload",
    files: { "floor.hlsl": "SHADER", "fog.hlsli": "FOG" },
    flags: "-T ps_6_0 -D GAMMA",
    task: "Add `-D THICK` to the flags, and see that the module stays the same. Then pick the permutation with thick fog and gamma, and edit the header to make the fog white. Note how the last good module stays while you type.",
    solution: [
      { old: "-D GAMMA", new: "-D GAMMA -D FOG -D THICK" },
      { file: "fog.hlsli", old: "lerp(0.5,", new: "lerp(1," },
    ],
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
  "13_constexpr": {
    title: "constexpr and variadic templates",
    files: { "blur.hlsl": "SHADER" },
    flags: "-T cs_6_0",
    inputs: Object.fromEntries(Array.from({ length: 8 }, (_, n) => [`sharp[${n}]`, n === 3 ? "100" : "0"])),
    task: "Widen the blur to a sigma of 2, and find its new weights in the SPIR-V. Then write `product` in the manner of `sum`, and use it to multiply each result by 2, by `i` and by 0.25.",
    solution: [
      { file: "blur.hlsl", old: "gaussian(1)", new: "gaussian(2)" },
      {
        file: "blur.hlsl",
        old: "[numthreads",
        new: "template <class... T> auto product(T... values) { return (... * values); }\n\n[numthreads",
      },
      { file: "blur.hlsl", old: "blur<-2, -1, 0, 1, 2>(i)", new: "product(blur<-2, -1, 0, 1, 2>(i), 2, i, 0.25)" },
    ],
    goal: { isRun: true, source: [["\\.\\.\\.\\s*\\*|\\*\\s*\\.\\.\\.", "The shader has no fold over `*`."]] },
  },
  "14_dxc_library": {
    title: "In place of DXC's library",
    files: { "tonemap.hlsl": "SHADER", "frame.hlsli": "FRAME" },
    flags: "-spirv -T ps_6_0 -E tonemap -fvk-t-shift 100 all -fvk-s-shift 200 all",
    inputs: { "Frame.exposure": "4" },
    task: "Your engine expects its textures from binding 1000 on, and its samplers from 3000. Change the flags to suit it, and check the result in the Reflection tab.",
    solution: [{ old: "100 all -fvk-s-shift 200", new: "1000 all -fvk-s-shift 3000" }],
    goal: {
      isRun: true,
      assembly: [
        ['(%\\d+) "scene"[^]*\\1 Binding 1000$', "`scene` is not at binding 1000."],
        ['(%\\d+) "filter"[^]*\\1 Binding 3000$', "`filter` is not at binding 3000."],
      ],
    },
  },
};
