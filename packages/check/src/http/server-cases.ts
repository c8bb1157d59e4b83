import type { Case, Findings } from "../findings.ts";

export const HTTP_SERVER_CASES = {
  port: { requirement: "It listens on the port that it is given." },
  reachable: { requirement: "It listens on an address that another machine can reach." },
  board: { requirement: "It takes its fleet from the board file that it is given, as ten lines of ten characters." },
  request: { requirement: "A POST with x=5&y=7, in its query or in its body, is taken as a shot." },
  "reply-http": { requirement: "A reply is well-formed HTTP." },
  "reply-format": { requirement: "A result has status 200 and the body hit=0, hit=1 or hit=1&sink=D." },
  miss: { requirement: "A shot at water is a miss." },
  hit: { requirement: "A shot at a ship is a hit. x may be the column or the row." },
  sink: { requirement: "The last hit on a ship names it, and no other hit does." },
  "own-file": { requirement: "Each hit is marked in its board file." },
  "own-page": { requirement: "GET /own_board.html shows the board, with the shots at it." },
  "opponent-page": { requirement: "GET /opponent_board.html shows a board, and not the one that is being fired on." },
  repeat: { requirement: "A second shot at a cell gets 410, whether the first hit or missed." },
  "off-board": { requirement: "A shot outside the board gets 404, with negative numbers too." },
  malformed: { requirement: "A shot with a missing or non-integer number gets 400." },
  "query-form": { requirement: "A shot in the query alone is taken.", isConvention: true },
  "body-form": { requirement: "A shot in the body alone is taken.", isConvention: true },
  "last-hit": { requirement: "The 17th hit is answered like any other sink." },
} satisfies Record<string, Case>;

export type ServerCase = keyof typeof HTTP_SERVER_CASES;
export type ServerFindings = Findings<ServerCase>;
