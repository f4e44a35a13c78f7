import { type Answer, type Kind, type Question, RESUME, type Reply, type Unfinished } from "./protocol";

export interface Program {
  module: WebAssembly.Module;
  /** The worker's script as a blob, so that starting another needs no network. */
  script: string;
}

export async function loadProgram(): Promise<Program> {
  const get = async (name: string) => {
    const response = await fetch(name);
    if (!response.ok) throw new Error(`${name}: the server answered ${response.status}`);
    return response.arrayBuffer();
  };
  const [module, script] = await Promise.all([get("hlspv.wasm").then(WebAssembly.compile), get("worker.js")]);
  return { module, script: URL.createObjectURL(new Blob([script], { type: "text/javascript" })) };
}

/**
 * A worker whose answer is no longer wanted is replaced once it has been silent for this long. Chromium lets a
 * terminated worker compute for two seconds more, so replacing one at each key would leave a crowd of them running.
 */
const PATIENCE_MS = 1000;

const STOPPED = { refusal: "Stopped." };

/** The compiler in a worker, which is replaced when it faults or takes too long. Every question gets a reply. */
export class Engine {
  #worker?: Worker;
  #lastReply: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly program: Promise<Program>,
    private readonly seconds: number,
  ) {}

  /** Questions are answered in turn. `signal` tells when the answer is no longer wanted. */
  ask<K extends Kind>(question: Question<K>, signal?: AbortSignal): Promise<Reply<Answer<K>>> {
    const reply = this.#lastReply.then(() => this.#answer(question, signal));
    this.#lastReply = reply;
    return reply;
  }

  async #answer<K extends Kind>(question: Question<K>, signal?: AbortSignal): Promise<Reply<Answer<K>>> {
    const program = await this.program;
    const deadline = performance.now() + 1000 * this.seconds;
    for (let message: object = question; !signal?.aborted; message = RESUME) {
      const reply = await this.#exchange<Answer<K> | Unfinished>(program, message, deadline, signal);
      if (reply.value !== "unfinished") return reply as Reply<Answer<K>>;
    }
    return STOPPED;
  }

  async #exchange<T>(program: Program, message: object, deadline: number, signal?: AbortSignal): Promise<Reply<T>> {
    this.#worker ??= startWorker(program);
    const worker = this.#worker;
    const timers: number[] = [];
    const reply = await new Promise<Reply<T>>((resolve) => {
      const fail = (refusal: string) => resolve({ refusal, isFault: true });
      const stop = () => fail(STOPPED.refusal);
      const late = () => fail(`This took more than ${this.seconds} seconds, and was stopped.`);
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => fail(`The compiler's worker failed. (${message})`);
      if (performance.now() > deadline) return late();
      worker.postMessage(message);
      timers.push(
        window.setTimeout(() => (signal?.aborted ? stop() : signal?.addEventListener("abort", stop)), PATIENCE_MS),
        window.setTimeout(late, deadline - performance.now()),
      );
    });
    for (const timer of timers) clearTimeout(timer);
    if ("isFault" in reply) {
      worker.terminate();
      this.#worker = undefined;
    }
    return reply;
  }
}

function startWorker({ script, module }: Program): Worker {
  const worker = new Worker(script);
  worker.postMessage(module);
  return worker;
}

/** Work of which only the newest counts. */
export class Latest {
  #wanted?: AbortController;

  /** Work starts once nothing newer has been asked for `pauseMs`. */
  constructor(
    private readonly engine: Engine,
    private readonly pauseMs = 0,
  ) {}

  /** Gives nothing if something newer has been asked meanwhile. */
  async ask<K extends Kind>(question: Question<K>): Promise<Reply<Answer<K>> | undefined> {
    this.cancel();
    this.#wanted = new AbortController();
    const { signal } = this.#wanted;
    if (this.pauseMs > 0) await new Promise((resolve) => setTimeout(resolve, this.pauseMs));
    const reply = await this.engine.ask(question, signal);
    return signal.aborted ? undefined : reply;
  }

  cancel(): void {
    this.#wanted?.abort();
  }
}
