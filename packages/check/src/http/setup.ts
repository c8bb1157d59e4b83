// The cases about where a server listens, and about its board file.
import { join } from "node:path";
import { drawFleet } from "@battleship/boards";
import type { Cell } from "@battleship/core";
import {
  allListeners,
  drawLayout,
  hasByteOrderMark,
  OWN_BOARD_FILE,
  smallTextIn,
  sourceOf,
} from "@battleship/programs";
import { isLoopback } from "@battleship/sockets";
import type { CheckOptions } from "../options.ts";
import { isMarkedElsewhere } from "./grids.ts";
import type { Opening } from "./opening.ts";
import type { ServerFindings } from "./server-cases.ts";
import type { TestedServer } from "./tested-server.ts";

const ASKS_FOR_ITS_NAME = /gethostname|getfqdn|getLocalHost|\bhostname\(/;

export async function judgeListening(
  findings: ServerFindings,
  target: TestedServer,
  options: CheckOptions,
): Promise<void> {
  const { project, address } = options;
  if (project?.serverPort || project?.server?.includes("{port}") === false)
    findings.skip("port", "it is run with a port of its own");
  else
    findings.judge(
      "port",
      !!target.project?.serverPort && { problem: `it listens on port ${target.port}, whatever it is given` },
    );

  const host = project ? "localhost" : (address?.host ?? "");
  const isHere = host === "localhost" || isLoopback(host);
  const listeners = isHere ? (await allListeners()).filter(({ port }) => port === target.port) : [];
  if (listeners.length === 0 || listeners.some((listener) => !listener.isLoopback)) {
    findings.judge("reachable");
    return;
  }
  const problem = "it listens on localhost only, so no opponent on another machine can reach it";
  const cause = 'it binds to "localhost" or "127.0.0.1"; "" or "0.0.0.0" means every address';
  // What listens at an address that we were given may be a tunnel to the server.
  if (!project?.server) findings.note("reachable", { problem, cause });
  else if (ASKS_FOR_ITS_NAME.test(sourceOf(project.folder, project.server)))
    findings.note("reachable", { problem: "it listens on the address of the machine's name, which here is localhost" });
  else findings.judge("reachable", { problem, cause });
}

export function judgeBoard(findings: ServerFindings, target: TestedServer, { layout, success }: Opening): void {
  if (success !== "told") {
    findings.skip("board", "it needs a hit to be told from a miss");
    return;
  }
  if (layout && target.project && hasByteOrderMark(join(target.project.folder, layout.board))) {
    findings.remarks.push(
      `${layout.board} starts with a byte-order mark, which some Windows editors add and most servers misread as cells. Your server was checked without it. Save the file as UTF-8 with no BOM.`,
    );
  }
  const plain = drawFleet(target.dealt);
  const text = (layout && drawLayout(layout, target.dealt)[0]?.[1]) ?? plain;
  if (drawFleet(target.fleet) !== plain)
    findings.judge("board", { problem: "it writes a fleet of its own over the one that it is given" });
  else if (layout?.files.some(({ name, hasFleet }) => hasFleet && name !== layout.board)) {
    const evidence = { problem: `it finds no fleet unless another file than ${layout.board} has it` };
    // A server that always opens own_board.txt keeps to the protocol, so it fails only if it was given that very file.
    if (layout.board === OWN_BOARD_FILE) findings.judge("board", evidence);
    else findings.note("board", evidence);
  } else if (text.replaceAll("\r", "").trim() !== plain.trim())
    findings.judge("board", { problem: "it reads only a board in a form of its own", expected: plain, came: text });
  else if (text !== plain)
    findings.note("board", { problem: "it needs other line ends than a line feed after each row" });
  else findings.judge("board");
}

/** The text of the board file that the server was given and, if we started it, of own_board.txt. */
export function boardTexts({ boardPath, stage }: TestedServer): string[] {
  const paths = [boardPath, ...(stage ? [join(stage.scratch.folder, OWN_BOARD_FILE)] : [])];
  return paths.map((path) => smallTextIn(path) ?? "");
}

/** `before` are the texts from before these hits. The protocol does not say how a hit is marked. */
export function judgeOwnFile(
  findings: ServerFindings,
  target: TestedServer,
  before: readonly string[],
  hits: readonly Cell[],
): void {
  const after = boardTexts(target);
  const isMarked = after.some(
    (text, index) => text !== before[index] && !isMarkedElsewhere(before[index] ?? "", text, hits),
  );
  if (isMarked) {
    findings.judge("own-file");
    return;
  }
  const problem =
    after[0] === before[0]
      ? `the file is the same after ${hits.length} hits`
      : "the file has changed, but not at each cell that was hit";
  if (target.stage) findings.judge("own-file", { problem, came: after[0] });
  else findings.note("own-file", { problem: `${problem}, if --board is the very file that the server has` });
}
