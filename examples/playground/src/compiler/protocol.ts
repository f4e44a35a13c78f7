// What the page asks of the WebAssembly module in `../../compiler`, and what comes back.

import type { File } from "../work/project";

/** The first file is compiled. */
export interface Job {
  files: readonly File[];
  args: string[];
}

/** A file's index, and a line there from 1. */
export type Place = [file: number, line: number];

/** Both count from 1, and the column in bytes of UTF-8. */
export type Point = [line: number, column: number];

export interface Range {
  name: string;
  /** `null` in a built-in header. */
  file: number | null;
  start: Point;
  end: Point;
}

export interface Marked {
  range: Range;
  text: string;
}

export interface Problem {
  severity: "error" | "warning";
  /** Absent for a problem with the flags or with the compiler itself. */
  code?: string;
  message: string;
  notes: string[];
  /** The problem's own place comes first. */
  labels: Marked[];
  /** Replacements that are made together. */
  fixes: Marked[];
}

export interface Module {
  words: number[];
  /** One for each instruction. */
  places: (Place | null)[];
  reflection: Reflection;
}

export interface Compiled {
  /** The assembly, or what `-P` or `--emit` asks for. `null` after an error. */
  text: string | null;
  module?: Module | null;
  problems: Problem[];
}

export type Scalar = "bool" | "i16" | "u16" | "i32" | "u32" | "i64" | "u64" | "f16" | "f32" | "f64";

/** This and the next few are the parts of `docs/reflection.md` that the page shows. */
export type DataType = { hlsl_type: string; size: number } & (
  | { shape: "scalar"; scalar: Scalar }
  | { shape: "vector"; scalar: Scalar; components: number }
  | { shape: "matrix"; scalar: Scalar; rows: number; columns: number; row_major: boolean; stride: number }
  | { shape: "array"; element: DataType; length: number | null; stride: number }
  | { shape: "struct"; members: Member[] }
  | { shape: "opaque" }
);

export type Member = DataType & { name: string; offset: number; bits?: [first: number, width: number] };

export interface StageVariable {
  name: string;
  semantic: string;
  hlsl_type: string;
  location: number | null;
  builtin: string | null;
}

export interface EntryPoint {
  name: string;
  stage: string;
  workgroup_size: (number | null)[] | null;
  inputs: StageVariable[];
  outputs: StageVariable[];
}

export interface Descriptor {
  name: string;
  set: number;
  binding: number;
  kind: string;
  count: number | null;
  hlsl_type: string;
  writable: boolean;
  contents: DataType | null;
}

export interface Block {
  name: string;
  contents: DataType;
}

export interface Reflection {
  entry_points: EntryPoint[];
  descriptors: Descriptor[];
  push_constants: Block | null;
  shader_records: Block[];
  specialization_constants: { name: string; id: number; scalar: Scalar; default_bytes: number[] }[];
}

export interface Cost {
  instructions: { label: string | null; text: string; place: Place | null; cycles: number }[];
  statistics: {
    simd: number;
    instructions: number;
    registers: number;
    spills: number;
    cycles: number;
    longest_path: { bound: string };
  };
}

export interface Texels {
  shape: "Line" | "Plane" | "Volume" | "Cube";
  size: [number, number, number];
  channels: number;
  isInteger: boolean;
}

export interface Resource {
  set: number;
  binding: number;
  count: number;
  words: number[];
  texels?: Texels;
  isReadBack: boolean;
}

export interface Work {
  launch: { groups: number[] } | { picture: { size: number; vertex: string } };
  resources: Resource[];
  pushConstants: number[];
  /** Each id with the low and the high word of its value. */
  specialization: number[][];
}

export interface Ran {
  /** A word of RGBA for each pixel. */
  picture: number[] | null;
  /** The words of each resource that is read back. */
  resources: (number[] | null)[];
}

/** A file's index, and an offset there in bytes of UTF-8. */
export interface Cursor {
  file: number;
  offset: number;
}

export interface Description {
  code: string;
  facts: string[];
  documentation: string;
}

export interface Completion {
  name: string;
  kind: string;
  detail: string;
  documentation: string;
}

/** For each question, what it holds besides the job, and its answer. */
interface Exchanges {
  compile: [object, Compiled];
  hover: [{ at: Cursor }, Description | null];
  complete: [{ at: Cursor }, Completion[]];
  cost: [object, Cost];
  run: [{ work: Work }, Ran];
}

/** A run gives this answer until its picture is whole. `RESUME` then asks for the next part. */
export type Unfinished = "unfinished";
export const RESUME = { ask: "resume" };

export type Kind = keyof Exchanges;
export type Question<K extends Kind> = { ask: K; project: Job } & Exchanges[K][0];
export type Answer<K extends Kind> = Exchanges[K][1];
export type Reply<T> = { value: T; refusal?: never } | { value?: never; refusal: string; isFault?: true };
