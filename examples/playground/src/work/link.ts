// A link ends in `#v1=` and the project's JSON, compressed by zlib and written in base64url. zlib's checksum shows
// when a link has been cut short or changed. What follows a `#` never reaches a server.

import { type Project, readProject } from "./project";

const MOST_BYTES = 4 << 20;
const TOO_LARGE = "A link can hold at most 4 MiB of text.";

export async function writeLink({ files, flags, inputs }: Project): Promise<string> {
  const json = new Blob([JSON.stringify({ files, flags, inputs })]);
  if (json.size > MOST_BYTES) throw new Error(TOO_LARGE);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return `#v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** The project in a link's fragment, or why there is none. */
export async function readLink(fragment: string): Promise<Project | string> {
  const damaged = "This link is damaged. It may have been cut short when it was copied.";
  const [, version, payload = ""] = /^#v(\d+)=(.*)$/.exec(fragment) ?? [];
  if (!version) return damaged;
  if (version !== "1") return "This link was made by a newer playground than this one.";
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new Error(TOO_LARGE);
      output.enqueue(chunk);
    },
  });
  try {
    const packed = Uint8Array.from(atob(payload.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
    const json = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded);
    return readProject(await new Response(json).json()) ?? damaged;
  } catch {
    return size > MOST_BYTES ? TOO_LARGE : damaged;
  }
}
