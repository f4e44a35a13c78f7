// What `tools/build.ts` supplies to the bundle.

declare module "*.hlsl" {
  const text: string;
  export default text;
}

declare module "*.hlsli" {
  const text: string;
  export default text;
}

declare const LESSONS: import("./lessons/lesson").Lesson[];
