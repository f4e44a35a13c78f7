// Reflection as tables.

import type { EntryPoint, Reflection, StageVariable } from "../compiler/protocol";
import { type Child, h, table } from "../dom";
import { readLeaf } from "../run/values";
import { layoutOf } from "./layout";

const code = (text: string) => h("code", {}, text);

function section(title: string, headings: string[], rows: Child[][]): Child[] {
  return rows.length > 0 ? [h("h3", {}, title), table(headings, rows)] : [];
}

function entryPoint({ name, stage, workgroup_size, inputs, outputs }: EntryPoint): Child[] {
  const threads = workgroup_size ? `, ${workgroup_size.map((it) => it ?? "specialized").join(" × ")} threads` : "";
  const row = (direction: string) => (it: StageVariable) => [
    direction,
    code(it.name),
    code(it.hlsl_type),
    code(it.semantic),
    it.builtin ?? `${it.location}`,
  ];
  const rows = [...inputs.map(row("in")), ...outputs.map(row("out"))];
  return [
    h("h3", {}, code(name), h("span.hint", {}, `${stage} shader${threads}`)),
    rows.length > 0 && table(["Direction", "Name", "Type", "Semantic", "Location or built-in"], rows),
  ];
}

export function reflectionView(reflection: Reflection): Child[] {
  const { entry_points, descriptors, push_constants, shader_records, specialization_constants } = reflection;
  const bindings = descriptors.map(({ set, binding, name, hlsl_type, kind, count }) => [
    `${set}`,
    `${binding}`,
    code(name),
    code(hlsl_type),
    kind.replaceAll("_", " "),
    `${count ?? "unbounded"}`,
  ]);
  const constants = specialization_constants.map(({ id, name, scalar, default_bytes }) => {
    const view = new DataView(Uint8Array.from(default_bytes).buffer);
    return [`${id}`, code(name), scalar, readLeaf(view, { path: name, type: scalar, unit: scalar, offsets: [0] })];
  });
  const buffers = [...descriptors, push_constants, ...shader_records];
  return [
    ...section("Descriptors", ["Set", "Binding", "Name", "Type", "Vulkan type", "Count"], bindings),
    ...buffers.flatMap((buffer) => (buffer?.contents ? layoutOf(buffer.name, buffer.contents) : [])),
    ...section("Specialization constants", ["Id", "Name", "Type", "Default"], constants),
    ...entry_points.flatMap(entryPoint),
    bindings.length === 0 &&
      h("p.hint", {}, "This module uses no descriptors. A resource that is never used is left out."),
  ];
}
