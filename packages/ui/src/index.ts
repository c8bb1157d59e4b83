export { ChatLog } from "./chat-log.tsx";
export { FleetTally } from "./fleet-tally.tsx";
export { Grid, type GridProps } from "./grid.tsx";
