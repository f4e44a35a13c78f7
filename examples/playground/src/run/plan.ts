// From reflection and the user's inputs to work for the simulator, and from its answer to what is shown.

import type { DataType, Descriptor, EntryPoint, Ran, Reflection, Resource, Work } from "../compiler/protocol";
import type { Project } from "../work/project";
import { imageFor, type Picture, pictureOfImage, pictureOfTarget, STORAGE_IMAGE_SIZE, texelType } from "./images";
import { type Leaf, leavesOf, readLeaf, writeLeaf } from "./values";

const MOST_BUFFER_BYTES = 1 << 16;
/** The elements of an array of descriptors that are bound. */
const MOST_DESCRIPTORS = 16;

/** Something that the user may type into. `key` names it in a project's inputs. */
export interface Field {
  key: string;
  type: string;
  text: string;
  mistake?: string;
  /** The same numbers, spelled as results are. */
  stored?: string;
}

/** The fields of a buffer, or of the specialization constants. */
export interface Sheet {
  title: string;
  fields: Field[];
  isWritten: boolean;
}

export interface Results {
  pictures: Picture[];
  /** What the fields of written buffers now hold, by their keys. */
  values: Map<string, string>;
}

/** Why a shader cannot be run here. */
export class Unrunnable extends Error {}

/** One descriptor for each binding. A sampler needs none of its own, and several views of one buffer need one. */
function distinct(descriptors: Descriptor[]): Descriptor[] {
  const bound = new Map<string, Descriptor>();
  for (const descriptor of descriptors) {
    const slot = `binding ${descriptor.binding} of set ${descriptor.set}`;
    const other = bound.get(slot);
    if (!other || other.kind === "sampler") bound.set(slot, descriptor);
    else if (descriptor.kind !== "sampler" && descriptor.name !== other.name) {
      throw new Unrunnable(
        `\`${other.name}\` and \`${descriptor.name}\` are both at ${slot}. To run this shader, move them apart with ` +
          "flags such as `-fvk-t-shift 100 all -fvk-u-shift 200 all`.",
      );
    }
  }
  return [...bound.values()];
}

export class Plan {
  readonly settings: Field[] = [];
  readonly sheets: Sheet[] = [];
  readonly work: Work;
  /** For each resource, what adds its contents to the results. */
  readonly #readers: ((words: number[], results: Results) => void)[] = [];
  #elements?: number;

  /** Throws `Unrunnable`. */
  constructor(
    reflection: Reflection,
    private readonly inputs: Project["inputs"],
  ) {
    const [entry, ...others] = reflection.entry_points;
    if (!entry || others.length > 0 || !["pixel", "compute"].includes(entry.stage)) {
      throw new Unrunnable("The playground runs one pixel shader (`-T ps_6_0`) or one compute shader (`-T cs_6_0`).");
    }
    const launch = entry.stage === "pixel" ? this.#picture(entry) : this.#groups(entry, reflection.descriptors);
    const threads = [...(entry.workgroup_size ?? [8]), ...("groups" in launch ? launch.groups : [])];
    const elements = Math.max(
      4,
      Math.min(
        64,
        threads.reduce((all: number, each) => all * (each ?? 1), 1),
      ),
    );
    const resources = distinct(reflection.descriptors).map((descriptor) => this.#resource(descriptor, elements));
    const pushed = reflection.push_constants;
    const pushConstants = pushed
      ? this.#buffer(pushed.name, "push constants", pushed.contents, 0, "constant").words
      : [];
    this.work = { launch, resources, pushConstants, specialization: this.#specialization(reflection) };
  }

  /** What is wrong with the first field that has a mistake. */
  get mistake(): string | undefined {
    const field = [...this.settings, ...this.sheets.flatMap((sheet) => sheet.fields)].find((it) => it.mistake);
    return field && `\`${field.key}\` ${field.mistake}.`;
  }

  results({ picture, resources }: Ran): Results {
    const results: Results = { pictures: picture ? [pictureOfTarget(picture)] : [], values: new Map() };
    for (const [index, words] of resources.entries()) if (words) this.#readers[index]?.(words, results);
    return results;
  }

  #typed(key: string): string | undefined {
    return Object.hasOwn(this.inputs, key) ? this.inputs[key] : undefined;
  }

  #setting(key: string, initial: number[], most: number): number[] {
    const text = this.#typed(key) ?? initial.join(" ");
    const numbers = text
      .trim()
      .split(/[\s,]+/)
      .map(Number);
    const fits =
      numbers.length === initial.length && numbers.every((it) => Number.isInteger(it) && it > 0 && it <= most);
    const wanted = initial.length === 1 ? "a whole number" : `${initial.length} whole numbers`;
    this.settings.push({ key, type: "", text, mistake: fits ? undefined : `takes ${wanted} from 1 to ${most}` });
    return fits ? numbers : initial;
  }

  #picture({ inputs }: EntryPoint): Work["launch"] {
    const [size = 1] = this.#setting("Picture size", [256], 1024);
    const located = new Map(inputs.flatMap((input) => (input.location === null ? [] : [[input.location, input]])));
    const outputs = [...located].map(([at, { hlsl_type, semantic }]) => {
      if (/int|bool/.test(hlsl_type)) return { at, type: "uint4", value: "0" };
      return { at, type: "float4", value: `float4(${/^POSITION/i.test(semantic) ? "2 * uv - 1" : "uv"}, 0, 1)` };
    });
    const parameters = outputs.map(({ at, type }) => `, [[vk::location(${at})]] out ${type} at${at} : AT${at}`);
    const vertex = `float4 main(uint id : SV_VertexID${parameters.join("")}) : SV_Position {
      float2 uv = 2 * float2(id & 1, id >> 1);
      ${outputs.map(({ at, value }) => `at${at} = ${value};`).join(" ")}
      return float4(2 * uv - 1, 0, 1);
    }`;
    return { picture: { size, vertex } };
  }

  /** By default there is one group, or enough to cover a storage image. */
  #groups({ workgroup_size }: EntryPoint, descriptors: Descriptor[]): Work["launch"] {
    const paints = descriptors.some(({ kind }) => kind === "storage_image");
    const along = (axis: number) => (paints ? Math.ceil(STORAGE_IMAGE_SIZE / (workgroup_size?.[axis] ?? 1)) : 1);
    return { groups: this.#setting("Thread groups", [along(0), along(1), 1], 1024) };
  }

  #resource(descriptor: Descriptor, elements: number): Resource {
    const { name, set, binding, kind, hlsl_type, writable } = descriptor;
    const count = Math.min(descriptor.count ?? MOST_DESCRIPTORS, MOST_DESCRIPTORS);
    const slot = { set, binding, count, isReadBack: writable };
    if (kind.endsWith("image") || kind === "combined_image_sampler") {
      const { texels, words } = imageFor(descriptor);
      this.#readers.push(
        (words, { pictures }) => texels.shape === "Plane" && pictures.push(pictureOfImage(name, texels, words)),
      );
      return { ...slot, texels, words };
    }
    const element = kind.endsWith("texel_buffer") ? texelType(descriptor) : undefined;
    const contents: DataType | null = element
      ? { hlsl_type, size: 0, shape: "array", element, length: null, stride: element.size }
      : descriptor.contents;
    if (!contents) {
      this.#readers.push(() => {});
      return { ...slot, words: [] };
    }
    const role = writable ? "written" : kind === "uniform_buffer" ? "constant" : "read";
    const { words, leaves } = this.#buffer(name, hlsl_type, contents, elements, role);
    this.#readers.push((words, { values }) => {
      const view = new DataView(Uint32Array.from(words).buffer);
      for (const leaf of leaves) values.set(leaf.path, readLeaf(view, leaf));
    });
    if (!element) return { ...slot, words };
    const { components: channels, scalar } = element;
    return {
      ...slot,
      words,
      texels: { shape: "Line", size: [words.length / channels, 1, 1], channels, isInteger: scalar !== "f32" },
    };
  }

  /** Constants start as ones and their matrices as the identity. The numbers in any other buffer count up from 0. */
  #buffer(
    name: string,
    type: string,
    contents: DataType,
    usualElements: number,
    role: "constant" | "read" | "written",
  ) {
    const stride = contents.shape === "array" && contents.length === null ? contents.stride : 0;
    if (stride) this.#elements ??= this.#setting("Buffer length", [usualElements], 1024)[0];
    const length = stride && Math.max(1, Math.min(this.#elements ?? 0, Math.floor(MOST_BUFFER_BYTES / stride)));
    const size = contents.size + stride * length;
    if (size > MOST_BUFFER_BYTES) {
      throw new Unrunnable(
        `\`${name}\` would take ${size} bytes, and a buffer here holds at most ${MOST_BUFFER_BYTES}.`,
      );
    }
    const view = new DataView(new ArrayBuffer(4 * Math.ceil(size / 4)));
    const leaves = [...leavesOf(contents, name, 0, length)];
    let next = 0;
    const fields = leaves.map((leaf) => {
      const constant = (column: number) => Number((leaf.row ?? column) === column);
      const counted = () => next++ % (leaf.unit === "u8" ? 256 : leaf.unit === "bool" ? 2 : 32768);
      const initial = leaf.offsets.map((_, column) =>
        leaf.bits ? 0 : role === "constant" ? constant(column) : counted(),
      );
      return this.#field(view, leaf, initial.join(" "));
    });
    this.sheets.push({ title: `${type} ${name}`, fields, isWritten: role === "written" });
    return { words: [...new Uint32Array(view.buffer)], leaves };
  }

  #field(view: DataView, leaf: Leaf, initial: string): Field {
    const text = this.#typed(leaf.path) ?? initial;
    return {
      key: leaf.path,
      type: leaf.type,
      text,
      mistake: writeLeaf(view, leaf, text),
      stored: readLeaf(view, leaf),
    };
  }

  #specialization({ specialization_constants }: Reflection): number[][] {
    const fields: Field[] = [];
    const values = specialization_constants.map(({ name, id, scalar, default_bytes }) => {
      const view = new DataView(Uint8Array.from(default_bytes).buffer);
      const leaf = { path: name, type: scalar, unit: scalar, offsets: [0] };
      fields.push(this.#field(view, leaf, readLeaf(view, leaf)));
      return [id, ...new Uint32Array(view.buffer)];
    });
    if (fields.length > 0) this.sheets.push({ title: "Specialization constants", fields, isWritten: false });
    return values;
  }
}
