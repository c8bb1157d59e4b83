export * from "./answer.ts";
export * from "./collect.ts";
export * from "./message.ts";
export * from "./reply.ts";
export * from "./request.ts";
export * from "./shapes.ts";
export * from "./shot.ts";
export * from "./wording.ts";
