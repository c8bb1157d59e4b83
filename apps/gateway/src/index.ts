export { ADMIN_TOKEN_FILE } from "./data-folder.ts";
export { type Gateway, startGateway } from "./gateway.ts";
export { readRoomsFile } from "./rooms-file.ts";
export type { Settings } from "./settings.ts";
