export { CLOSING, DEFAULT_PASSWORD } from "./defaults.ts";
export {
  type ClientMessage,
  type Hello,
  helloParser,
  makeClientMessage,
  makeHello,
  makePlacement,
  parseClientMessage,
  placementParser,
} from "./from-client.ts";
export {
  type Fires,
  firesOf,
  makeServerMessages,
  parseServerMessage,
  parseWelcome,
  type ServerMessage,
  type Welcome,
} from "./from-server.ts";
export { type Field, type Parser, Reader, WireError } from "./reader.ts";
export { WORD_BYTES, Writer } from "./writer.ts";
