import type { Case } from "../findings.ts";

export const TCP_CLIENT_CASES = {
  hello: { requirement: "The client sends its name, the password and 1 to play." },
  password: { requirement: "The password is the agreed one." },
  placement: { requirement: "It places every ship of the config on the board, with no overlap." },
  move: { requirement: 'It answers its "PlayerTurn" with one "move".' },
  "waits-for-turn": { requirement: "It moves only on its own turn." },
  "fresh-cells": { requirement: "It fires on the board, and at no cell twice.", isConvention: true },
  broadcast: { requirement: 'It plays on after a "broadcast".' },
  "non-ascii": { requirement: "It plays on after text in modified UTF-8." },
  "split-writes": { requirement: "It reads messages that come a byte at a time." },
} satisfies Record<string, Case>;

export type ClientCase = keyof typeof TCP_CLIENT_CASES;
