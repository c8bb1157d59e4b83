export {
  describeReply,
  generalize,
  isAlike,
  isAnswer,
  type Replies,
  readUsually,
  repliesIn,
  statusOf,
} from "./dialect/replies.ts";
export {
  describeRequest,
  fillRequest,
  type RequestForm,
  requestFormOf,
  transposed,
  USUAL_FORMS,
  X,
  Y,
} from "./dialect/request-form.ts";
export { evidenceIn } from "./dialect/understanding.ts";
export { OTHER_WORDINGS } from "./dialect/usual-wordings.ts";
export { wordingsOf } from "./dialect/wording-of.ts";
export {
  drawLayout,
  hasByteOrderMark,
  type Layout,
  layoutsOf,
  OWN_BOARD_FILE,
  smallTextIn,
  withRecord,
} from "./folder/board-files.ts";
export { marksIn } from "./folder/board-form.ts";
export { checkDescription, DESCRIPTION_FILE, type Description, readDescription } from "./folder/description.ts";
export { findPrograms, isInstalled, usualCommand } from "./folder/find-programs.ts";
export { openProject, type Project } from "./folder/project.ts";
export { filesIn, isClutter, sourceOf, sourcesIn } from "./folder/source.ts";
export { deliveryTo } from "./pair/hand-started.ts";
export { learnHabits } from "./pair/learn-client.ts";
export { learnPair, openingStage } from "./pair/learn-pair.ts";
export { learnServer } from "./pair/learn-server.ts";
export { type ClientVerdict, Pair, type PairGame, type Verdicts } from "./pair/pair.ts";
export { explainMisfire } from "./pair/run-client.ts";
export { ServerLine } from "./pair/server-line.ts";
export { describeTally, describeWrongAnswer, type ServerVerdict, ShotCopies, worseOf } from "./pair/shot-copies.ts";
export { Stage } from "./pair/stage.ts";
export { type ClientTrace, TRACED_CELL, traceClient } from "./pair/trace-client.ts";
export { type ClientLesson, type ClientTrial, traceReply, tryReplies } from "./pair/try-replies.ts";
export { quote } from "./process/command.ts";
export { allListeners } from "./process/listeners.ts";
export { type ProcessTree, startTree } from "./process/process-tree.ts";
export { reach } from "./process/reach.ts";
export { plainLines, type RunningProgram } from "./process/running-program.ts";
export { Scratch } from "./process/scratch.ts";
export { type StartFault, startServer } from "./process/start-server.ts";
export { within } from "./process/within.ts";
