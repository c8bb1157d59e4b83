import { createServer, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { drawFleet } from "@battleship/boards";
import { type Cell, isSameCell, refuse } from "@battleship/core";
import { collectRequest } from "@battleship/http/raw";
import { findShot, refusalAnswer, serializeAnswer, splitMessage } from "@battleship/http/wire";
import { hangUp, listen } from "@battleship/sockets";
import { fillCell, type RequestForm, transposed, withoutPort } from "../dialect/request-form.ts";
import { fillText } from "../process/command.ts";
import type { RunningProgram } from "../process/running-program.ts";
import { within } from "../process/within.ts";
import type { Stage } from "./stage.ts";

const HOST = "127.0.0.1";
/** The wait for a request that may still be unread when we notice that its client has exited. */
const QUEUE_MS = 200;
/** The time to take in a reply, for a client that is known never to exit. */
const LINGER_MS = 500;
const REPEATED = serializeAnswer(refusalAnswer(refuse("repeated", "that cell was already fired on")));
/**
 * Some clients also fetch the opponent's page. Ours is always empty, so any result that they show is from the
 * reply.
 */
const EMPTY_PAGE = serializeAnswer({ status: 200, body: drawFleet([]) });
const PAGE_REQUEST = /^GET \S*board[\w.]* HTTP/i;

/** What is known of a client's ways. */
export interface ClientHabits {
  readonly form?: RequestForm | undefined;
  readonly neverExits?: boolean | undefined;
  /** While its form is being learned, any request but one for a page counts as its shot. */
  readonly isUnknown?: boolean;
}

export interface ClientRun {
  readonly program: RunningProgram;
  readonly port: number;
  /** Every request that it sent, with a placeholder for the port. */
  readonly requests: readonly string[];
  /** The request that was taken for its shot, as it came. */
  readonly shot: string;
  readonly didFire: boolean;
  /** Whether we had to stop it. */
  readonly didHang: boolean;
  /** Whether it may still have been at work then, so that more time might have helped. */
  readonly wasSlow: boolean;
}

/**
 * Runs the client for one shot, at a port of its own. `answer` is called once, when the shot has come, and gives the
 * raw reply.
 */
export async function runClient(
  stage: Stage,
  cell: Cell,
  habits: ClientHabits,
  answer: () => Promise<string>,
): Promise<ClientRun> {
  const { client = "", clientInput = "", clientPort = 0, timeoutMs, startMs = timeoutMs } = stage.project;
  const requests: string[] = [];
  const sockets: Socket[] = [];
  const expected = habits.form && fillCell(habits.form, cell);
  let fired = "";
  let hasWaited = false;
  let answered: Promise<string> | undefined;
  let onShot = (): void => {};
  const shot = new Promise<void>((resolve) => {
    onShot = resolve;
  });

  async function serve(socket: Socket): Promise<void> {
    sockets.push(socket.on("error", socket.destroy));
    const { text, end } = await collectRequest(socket, timeoutMs, {
      isWhole: (sofar) => withoutPort(sofar, port) === expected,
    });
    // A client that sends nothing may be waiting for a greeting. It counts as hung, even if it exits when we hang up.
    hasWaited ||= text === "" && end === "deadline";
    if (text === "") return hangUp(socket);
    const request = withoutPort(text, port);
    requests.push(request);
    const isTheShot =
      !answered && (habits.isUnknown ? !PAGE_REQUEST.test(text) : request === expected || isShotAt(text, cell));
    if (!isTheShot) return hangUp(socket, findShot(splitMessage(text)).ok ? REPEATED : EMPTY_PAGE);
    fired = text;
    answered = answer();
    onShot();
    hangUp(socket, Buffer.from(await answered.catch(() => ""), "latin1"));
  }

  const recorder = createServer({ noDelay: true, allowHalfOpen: true }, serve);
  const port = await listen(recorder, clientPort, HOST, "Your client fires at that port, so it must be free.");
  const { row: y, col: x } = cell;
  const values = { host: HOST, port, x, y, x1: x + 1, y1: y + 1, board: stage.layout.board };
  const typed = fillText(clientInput, values).replace(/[^\n]$/, "$&\n");
  const program = stage.scratch.start(client, values, typed);
  try {
    await within(startMs, Promise.race([shot, program.exited.then(() => sleep(QUEUE_MS))]));
    // The wait for the referee does not count against the client's time limit.
    await answered;
    const hasEnded = await program.endsWithin(!answered ? 0 : habits.neverExits ? LINGER_MS : timeoutMs);
    return {
      program,
      port,
      requests,
      shot: fired,
      didFire: answered !== undefined,
      didHang: !hasEnded || (hasWaited && !answered),
      wasSlow: !hasEnded && !program.isAsleep,
    };
  } finally {
    recorder.close();
    await program.stop();
    for (const socket of sockets) socket.destroy();
  }
}

/** It accepts x and y in either order, since some clients send their first number as y. */
export function isShotAt(request: string, cell: Cell): boolean {
  const named = findShot(splitMessage(request));
  return named.ok && [cell, transposed(cell)].some((one) => isSameCell(one, named.value));
}

/** Why a run fired no shot. */
export function explainMisfire(
  { program, requests, didHang }: ClientRun,
  { project }: Pick<Stage, "project">,
  { row, col }: Cell,
): string {
  if (requests.length > 0)
    return program.explain(`Your client was asked to fire at ${col} ${row}, and sent no such shot.`);
  if (program.couldNotLoad) return program.explain(`Your client does not start: ${project.client}.`);
  const fault = didHang
    ? `sent nothing within ${(project.startMs ?? project.timeoutMs) / 1000} s`
    : "ended without sending anything";
  return program.explain(
    `Your client ${fault}: ${project.client}. If it has a port of its own, give that as clientPort; if it asks for the cell, give clientInput.`,
  );
}
