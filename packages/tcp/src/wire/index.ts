export * from "./defaults.ts";
export * from "./from-client.ts";
export * from "./from-server.ts";
export * from "./reader.ts";
export * from "./writer.ts";
