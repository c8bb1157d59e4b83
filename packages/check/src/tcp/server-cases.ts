import type { Case, Findings } from "../findings.ts";

export const TCP_SERVER_CASES = {
  handshake: { requirement: "A hello is answered with the server's name and a role." },
  roles: { requirement: "One player is told 1 and the other 2." },
  config: { requirement: "Both players get the same config, with a fleet that fits." },
  placement: { requirement: 'A legal placement is answered with "ok".' },
  turns: { requirement: 'Both players get the same "PlayerTurn" before each move.' },
  "turn-order": { requirement: "Player 1 starts, and turns alternate.", isConvention: true },
  result: { requirement: 'Both players get a "PlayerFires" with the player, row and column of the move.' },
  miss: { requirement: 'A shot at water is "miss".' },
  hit: { requirement: 'A shot at a ship is "hit".' },
  sunk: { requirement: 'The last hit on a ship is "sunk", and no other shot is.' },
  win: { requirement: 'The last hit on a fleet is "win", and no other shot is.' },
  "split-writes": { requirement: "A move that comes a byte at a time is read like any other." },
  chat: { requirement: 'A "message" is relayed to all as a "broadcast", under its sender\'s name.' },
  "chat-at-once": { requirement: "Chat is relayed at once, whoever has the turn." },
  "non-ascii": { requirement: "Text in modified UTF-8 is relayed unchanged." },
  "whole-messages": { requirement: "A broadcast never lands inside another message." },
  "repeated-move": { requirement: 'A repeated move is relayed as "miss", and play goes on.', isConvention: true },
  observer: { requirement: "An observer is told 0, and gets what the players get." },
  "placement-overlap": { requirement: 'Ships that overlap are answered with "bye".' },
  "placement-off-board": { requirement: 'A ship that leaves the board is answered with "bye".' },
  password: { requirement: "A client with the wrong password does not get to play." },
} satisfies Record<string, Case>;

export type ServerCase = keyof typeof TCP_SERVER_CASES;
export type ServerFindings = Findings<ServerCase>;

/** What it takes to play a game, in the order in which a match meets them. */
export const GAME_CASES: readonly ServerCase[] = [
  "handshake",
  "roles",
  "config",
  "placement",
  "turns",
  "result",
  "miss",
  "hit",
  "sunk",
  "win",
];
