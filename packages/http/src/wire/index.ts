export {
  type Answer,
  errorAnswer,
  FOREIGN_PAGE,
  type HttpRefusal,
  jsonAnswer,
  NO_CONTENT,
  NO_DATABASE,
  refusalAnswer,
  resultAnswer,
  STATUS_OF,
  serializeAnswer,
  TOO_MANY_CONNECTIONS,
} from "./answer.ts";
export { headerOf, isWhole, reasonPhraseOf, splitMessage } from "./message.ts";
export { type Reply, readReply } from "./reply.ts";
export { formOf, makeRequest, type PlainRequest, SHAPE_NAMES, type ShapeName, shapeShot } from "./shapes.ts";
export { findShot, parseShot } from "./shot.ts";
export { makeResult, PROTOCOL_WORDING, parseResult, type Wording } from "./wording.ts";
