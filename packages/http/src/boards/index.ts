export * from "./disk.ts";
export { drawFleet, drawGrid } from "./drawing.ts";
export * from "./opponent-board.ts";
export * from "./own-board.ts";
