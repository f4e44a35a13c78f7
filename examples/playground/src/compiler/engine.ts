import type { Answer, Kind, Question, Reply } from "./protocol";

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

interface Waiting {
  question: Question<Kind>;
  resolve(reply: Reply<never>): void;
}

/** The compiler in a worker, which is replaced when it faults or takes too long. Every question gets a reply. */
export class Engine {
  #worker?: Worker;
  /** The first is being answered. */
  #queue: Waiting[] = [];
  #timer?: number;

  constructor(
    private readonly program: Promise<Program>,
    private readonly seconds: number,
  ) {}

  async ask<K extends Kind>(question: Question<K>): Promise<Reply<Answer<K>>> {
    const program = await this.program;
    return new Promise((resolve) => {
      if (this.#queue.push({ question: question as Question<Kind>, resolve }) === 1) this.#send(program);
    });
  }

  /** Gives up all that has been asked. */
  stop(): void {
    if (this.#queue.length === 0) return;
    clearTimeout(this.#timer);
    this.#discardWorker();
    for (const { resolve } of this.#queue.splice(0)) resolve({ refusal: "Stopped." });
  }

  #discardWorker(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  #send(program: Program): void {
    const [first] = this.#queue;
    if (!first) return;
    const finish = (reply: Reply<never>) => {
      if (this.#queue[0] !== first) return;
      clearTimeout(this.#timer);
      if ("isFault" in reply) this.#discardWorker();
      this.#queue.shift();
      first.resolve(reply);
      this.#send(program);
    };
    const fail = (refusal: string) => finish({ refusal, isFault: true });
    if (!this.#worker) {
      this.#worker = new Worker(program.script);
      this.#worker.postMessage(program.module);
    }
    this.#worker.onmessage = ({ data }) => finish(data);
    this.#worker.onerror = ({ message }) => fail(`The compiler's worker failed. (${message})`);
    this.#worker.postMessage(first.question);
    const late = `This took more than ${this.seconds} seconds, and was stopped.`;
    this.#timer = window.setTimeout(() => fail(late), 1000 * this.seconds);
  }
}

/** Work of which only the newest counts: it waits for a pause in typing, and stops what came before it. */
export class Latest {
  #timer?: number;
  #turn = 0;

  constructor(private readonly engine: Engine) {}

  ask<K extends Kind>(question: Question<K>, use: (reply: Reply<Answer<K>>) => void): void {
    this.cancel();
    const turn = this.#turn;
    this.#timer = window.setTimeout(async () => {
      const reply = await this.engine.ask(question);
      if (turn === this.#turn) use(reply);
    }, 120);
  }

  cancel(): void {
    this.#turn++;
    clearTimeout(this.#timer);
    this.engine.stop();
  }
}
