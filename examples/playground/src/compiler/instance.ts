import type { Answer, Kind, Question, Reply } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  ask(): void;
}

export type Ask = <K extends Kind>(question: Question<K>) => Reply<Answer<K>>;

/** Starts the compiler on this thread. After a reply that is a fault, it must not be asked again. */
export async function instantiate(module: WebAssembly.Module): Promise<Ask> {
  let answer = "";
  let panic = "";
  const bytes = (address: number, length: number) => new Uint8Array(exports.memory.buffer, address >>> 0, length);
  const page = {
    answered: (address: number, length: number) => {
      answer = new TextDecoder().decode(bytes(address, length));
    },
    panicked: (address: number, length: number) => {
      panic = new TextDecoder().decode(bytes(address, length));
    },
  };
  const exports = (await WebAssembly.instantiate(module, { page })).exports as unknown as Exports;

  return (question) => {
    try {
      // JSON would spell half of a surrogate pair as an escape that no Rust string can hold.
      const whole = (_: string, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value);
      const text = new TextEncoder().encode(JSON.stringify(question, whole));
      bytes(exports.reserve(text.length), text.length).set(text);
      exports.ask();
      return JSON.parse(answer);
    } catch (error) {
      const refusal = /stack|recursion/i.test(String(error))
        ? "This code, or its templates, are nested more deeply than the browser's stack allows. The hlspv command has far more room."
        : `The compiler failed, by a bug in hlspv or for lack of memory. Your text is safe. (${panic || error})`;
      return { refusal, isFault: true };
    }
  };
}
