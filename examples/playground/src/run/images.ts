// What the playground binds where a shader wants an image.

import type { DataType, Descriptor, Texels } from "../compiler/protocol";

export interface Picture {
  name: string;
  size: number;
  /** Four bytes for each pixel. */
  bytes: Uint8ClampedArray<ArrayBuffer>;
}

export const STORAGE_IMAGE_SIZE = 128;

/** The element of a texture or a typed buffer, widened to 32 bits. */
export function texelType({ hlsl_type }: Descriptor): DataType & { shape: "vector" } {
  const element = /<(?:[us]norm )?([^,>]+)/.exec(hlsl_type)?.[1] ?? "float4";
  const components = Number(/[1-4]$/.exec(element)?.[0] ?? 1);
  const scalar = element.includes("uint") ? "u32" : element.includes("int") ? "i32" : "f32";
  return { hlsl_type: element, size: 4 * components, shape: "vector", scalar, components };
}

/** A storage image starts black. Any other is a checkerboard that grows red to the right and green downwards. */
export function imageFor(descriptor: Descriptor): { texels: Texels; words: number[] } {
  const dimension = /1D|3D|Cube/.exec(descriptor.hlsl_type)?.[0];
  const shape = dimension === "1D" ? "Line" : dimension === "3D" ? "Volume" : dimension ? "Cube" : "Plane";
  const side = shape === "Volume" || shape === "Cube" ? 16 : descriptor.writable ? STORAGE_IMAGE_SIZE : 64;
  const size: Texels["size"] = [side, shape === "Line" ? 1 : side, shape === "Volume" ? side : 1];
  const isInteger = texelType(descriptor).scalar !== "f32";
  const length = 4 * size[0] * size[1] * size[2] * (shape === "Cube" ? 6 : 1);
  const values = Float32Array.from({ length }, (_, index) => {
    const [u, v] = [((index >> 2) % side) / side, (Math.floor((index >> 2) / side) % side) / side];
    const shade = (Math.floor(8 * u) + Math.floor(8 * v)) % 2 ? 0.45 : 1;
    return descriptor.writable ? 0 : ([shade * u, shade * v, shade * 0.75, 1][index % 4] ?? 0);
  });
  const words = isInteger
    ? Array.from(values, (value) => Math.round(255 * value))
    : [...new Uint32Array(values.buffer)];
  return { texels: { shape, size, channels: 4, isInteger }, words };
}

/** Floats are shown from 0 to 1, and integers from 0 to 255. */
export function pictureOfImage(name: string, { size, isInteger }: Texels, words: number[]): Picture {
  const values = isInteger ? words : new Float32Array(Uint32Array.from(words).buffer).map((value) => 255 * value);
  return { name, size: size[0], bytes: Uint8ClampedArray.from(values) };
}

export function pictureOfTarget(words: number[]): Picture {
  return {
    name: "SV_Target",
    size: Math.sqrt(words.length),
    bytes: new Uint8ClampedArray(new Uint32Array(words).buffer),
  };
}
