export { makeTemporaryFolder } from "@battleship/store";
export { ADMIN_TOKEN_FILE } from "./data-folder.ts";
export type { Gateway } from "./gateway.ts";
export { outsideNameOf } from "./outside-url.ts";
export { readRoomsFile } from "./rooms-file.ts";
export type { Settings } from "./settings.ts";
export { startGateway } from "./start.ts";
