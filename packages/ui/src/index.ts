export { ChatLog } from "./chat-log.tsx";
export { clockFace } from "./clock-face.ts";
export { FleetTally } from "./fleet-tally.tsx";
export { Grid, type GridProps } from "./grid.tsx";
export { Thumbnail } from "./thumbnail.tsx";
