// These functions work only on text, so they also run in a browser. Reading and writing the files is in `./files`.
export { drawFleet, drawGrid } from "./drawing.ts";
export { makeOpponentBoard, parseOpponentBoard } from "./opponent-board.ts";
export { makeOwnBoard, type OwnBoard, parseOwnBoard } from "./own-board.ts";
