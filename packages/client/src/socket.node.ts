// Node has a WebSocket of its own only from version 22.
export { WebSocket as Socket } from "ws";
