export { ADMIN_TOKEN_FILE } from "./admin.ts";
export * from "./gateway.ts";
export * from "./rooms-file.ts";
export type * from "./settings.ts";
