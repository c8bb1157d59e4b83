export * from "./chat-log.tsx";
export * from "./fleet-tally.tsx";
export * from "./grid.tsx";
