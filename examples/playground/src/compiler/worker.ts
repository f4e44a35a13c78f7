// The first message is the compiled module. Each later one is a question, and gets one reply.

import { type Ask, instantiate } from "./instance";
import type { Kind, Question } from "./protocol";

let instance: Promise<Ask> | undefined;

self.onmessage = async ({ data }: MessageEvent<WebAssembly.Module | Question<Kind>>) => {
  if (data instanceof WebAssembly.Module) {
    instance = instantiate(data);
    return;
  }
  try {
    self.postMessage((await instance)?.(data));
  } catch (error) {
    self.postMessage({ refusal: `The compiler could not be started. (${error})`, isFault: true });
  }
};
