import { setTimeout as sleep } from "node:timers/promises";
import { type Board, type Cell, makeBoard, ofPlayer, type Player, recordShot, refuse } from "@battleship/core";
import type { Batch, Seat, Seating } from "@battleship/hub";
import { fireAt } from "../raw/call.ts";
import type { Reply } from "../wire/reply.ts";
import { SHAPE_NAMES, type ShapeName } from "../wire/shapes.ts";
import type { HttpContext } from "./context.ts";
import { explainFailure, explainUnreachable } from "./remote-advice.ts";
import { isOwnPort, type RemoteServer } from "./remote-server.ts";
import type { SeatNotes } from "./seat-access.ts";

const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 1000;

/** Fires the opponent's shots at a player's server, and reports to the match what comes back. */
export class RemoteBoard {
  /** Why the server cannot be reached just now. */
  trouble: string | undefined;
  readonly #context: HttpContext;
  readonly #seat: Seat;
  readonly #player: Player | undefined;
  #server: RemoteServer;
  /** The results so far. Nothing lands on this board but what we report, so we can keep it ourselves. */
  #board: Board | undefined;
  #isOver = false;

  constructor(context: HttpContext, seat: Seat, server: RemoteServer, { rules, player, past }: Seating) {
    this.#context = context;
    this.#seat = seat;
    this.#server = server;
    this.#player = player;
    this.#board = past ? undefined : makeBoard(rules);
  }

  hear(batch: Batch): void {
    this.#isOver ||= batch.some(({ type }) => type === "ended");
    const shot = batch.find((event) => event.type === "aimed" && event.player !== this.#player);
    if (shot?.type !== "aimed") return;
    this.#take(shot).catch((err) => this.#context.hub.log.error({ err }, "a remote board failed"));
  }

  async #take(cell: Cell): Promise<void> {
    this.#board ??= await this.#readBoard();
    const board = this.#board;
    const shapes = this.#server.fire ? [this.#server.fire] : SHAPE_NAMES;
    for (const [tried, shape] of shapes.entries()) {
      const reply = await this.#deliver(cell, board, shape, tried > 0);
      if (!reply) return;
      if (reply.kind === "result") {
        this.#keepShape(shape);
        recordShot(board, { ...cell, ...reply.outcome });
        return this.#seat.report(reply.outcome);
      }
      // After any other reply the shot may have landed, and then it is never sent again.
      const wasRefused = reply.kind === "silence" || (reply.kind === "refusal" && reply.status !== 410);
      if (wasRefused && tried < shapes.length - 1) continue;
      const isFirstShot = board.shots.length === 0;
      const detail = explainFailure({
        owner: this.#seat.name,
        reply,
        shape,
        isFirstShot,
        wasSearching: shapes.length > 1,
      });
      return void (isFirstShot ? this.#seat.abort(detail) : this.#seat.forfeit("foul", detail));
    }
  }

  /** Only a seat that was recovered after a restart has to read its board. */
  async #readBoard(): Promise<Board> {
    const { match } = await this.#seat.read();
    return match ? ofPlayer(match.view.boards, match.player) : makeBoard(this.#seat.rules);
  }

  #keepShape(fire: ShapeName): void {
    if (this.#server.fire) return;
    this.#server = { ...this.#server, fire };
    this.#seat.keepNotes({ ...(this.#seat.notes as SeatNotes), server: this.#server });
  }

  /** Keeps trying until the server takes a connection, or gives nothing once the match is over. */
  async #deliver(cell: Cell, board: Board, shape: ShapeName, hasAnsweredBefore: boolean): Promise<Reply | undefined> {
    const { host, port } = this.#server;
    const deadlineMs = this.#context.hub.limits.remoteReplyMs;
    const waitForShare = (): Promise<void> => this.#context.network.queue.turn(host, "large");
    for (let tries = 0; !this.#isOver && this.#seat.hasMatch; tries++) {
      // Students' servers listen on IPv4, whichever loopback address their client joined from.
      const server = { host: host === "::1" && tries % 2 === 0 ? "127.0.0.1" : host, port };
      const called = isOwnPort(this.#context, port)
        ? refuse("unreachable", "the gateway itself now has that port")
        : await fireAt({ server, deadlineMs, waitForShare }, shape, cell, board);
      this.trouble = called.ok ? undefined : explainUnreachable(port, called.message, hasAnsweredBefore);
      if (called.ok) return called.value;
      await sleep(Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** tries), undefined, { ref: false });
    }
    return undefined;
  }
}
