// Text in and text out, so it runs in a browser too. Reading and writing the files is in `./files`.
export { drawFleet, drawGrid } from "./drawing.ts";
export { makeOpponentBoard, parseOpponentBoard } from "./opponent-board.ts";
export { makeOwnBoard, type OwnBoard, parseOwnBoard } from "./own-board.ts";
