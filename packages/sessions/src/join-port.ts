import { EventEmitter, once } from "node:events";
import type { Server, Socket } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import {
  accept,
  type Board,
  type Cell,
  CLASSIC,
  earlierShot,
  type MatchView,
  makeBoard,
  messageOf,
  ofPlayer,
  type Player,
  recordShot,
  refuse,
  type Shot,
} from "@battleship/core";
import { makeShotPort, type ShotPortOwner } from "@battleship/http/shot-port";
import { type Answer, refusalAnswer, resultAnswer, type Wording } from "@battleship/http/wire";
import { type Endpoint, listen, Site, whenHungUp } from "@battleship/sockets";
import { GAME_HEADER, makeGameId } from "./game-id.ts";
import { describeEnd, describeTurn, type News, type Session, WITHDRAWN } from "./session.ts";

const REQUEST_MS = 10_000;

interface Game {
  readonly session: Session;
  /** Lets `battleship client` tell one game from the next. */
  readonly id: string;
  /** The player's own shots. Each is recorded from its answer or from the news, whichever comes first. */
  readonly target: Board;
  view?: MatchView;
  me?: Player | undefined;
}

/**
 * The port that `battleship join` opens on the player's own machine. It accepts the same requests as a gateway's seat
 * port, and fires each shot through the current session. The first shot after a game has ended gets a 409, since that
 * is the only way in which a 10×10 client can learn of the end.
 */
export class JoinPort {
  readonly #server: Server;
  readonly #wording: Wording | undefined;
  readonly #changes = new EventEmitter().setMaxListeners(0);
  #isLastGame = false;
  /** The games whose end has not yet been reported to the client, oldest first. Shots go to the first of them. */
  #untold: Game[] = [];
  #latest: Game | undefined;

  constructor(wording: Wording | undefined, onError: (error: unknown) => void) {
    this.#wording = wording;
    this.#server = makeShotPort({
      site: new Site(),
      requestMs: REQUEST_MS,
      shoot: (cell, socket, send) => {
        this.#shoot(cell, hangUpOf(socket)).then(send, (error) =>
          send({ ...refusalAnswer(refuse("internal", messageOf(error))), status: 502 }),
        );
      },
      position: () => this.#position(),
      onError,
    });
  }

  listen({ host, port }: Endpoint): Promise<number> {
    return listen(this.#server, port, host, "Choose another with --listen, or leave that out for a free one.");
  }

  close(): void {
    this.#server.close();
  }

  /** Shots go to this session from now on. Call it once the fleet is placed. */
  admit(session: Session): void {
    this.#latest = { session, id: makeGameId(), target: makeBoard(CLASSIC) };
    this.#untold = [...this.#untold.slice(-1), this.#latest];
    this.#changes.emit("game");
  }

  /** This session failed before its game ended, so there is no ending to tell of. */
  forget(session: Session): void {
    this.#untold = this.#untold.filter((game) => game.session !== session);
  }

  /** No game will follow the latest. Resolves once a shot has been told that it is over. */
  async lastGame(): Promise<void> {
    this.#isLastGame = true;
    if (this.#untold.length > 0) return void (await once(this.#changes, "last-end"));
    // The client already knows of the end, but it may have fired again and be waiting for a game that will not come.
    this.#untold = this.#latest ? [this.#latest] : [];
    this.#changes.emit("game");
    await nextTurn();
  }

  /** Keeps the pages current with the latest session's news. */
  hear(news: News): void {
    const game = this.#latest;
    if (!game || news.type !== "event") return;
    const { event, view, me } = news;
    [game.view, game.me] = [view, me];
    if (event.type === "shot" && event.player === me && event.result !== "wasted") record(game.target, event);
  }

  async #shoot(cell: Cell, hangUp: AbortSignal): Promise<Answer> {
    const game = this.#untold[0];
    if (!game) {
      await once(this.#changes, "game");
      return hangUp.aborted ? refusalAnswer(WITHDRAWN) : this.#shoot(cell, hangUp);
    }
    const fired = await game.session.fire(cell, hangUp);
    if (!fired.ok && fired.code === "ended") {
      if (this.#isLastGame && game === this.#latest) setImmediate(() => this.#changes.emit("last-end"));
      else this.#untold = this.#untold.filter((one) => one !== game);
    }
    if (fired.ok) record(game.target, { ...cell, ...fired.value });
    const answer = fired.ok
      ? resultAnswer({ ...cell, ...fired.value }, this.#wording)
      : refusalAnswer(fired, earlierShot(game.target, cell));
    return { ...answer, headers: { [GAME_HEADER]: game.id, ...answer.headers } };
  }

  async #position(): ReturnType<ShotPortOwner["position"]> {
    const { view, me, target = makeBoard(CLASSIC) } = this.#latest ?? {};
    if (!view || !me)
      return accept({ own: makeBoard(CLASSIC), opponent: target, fleet: null, status: "Waiting for an opponent." });
    const status = view.ended ? describeEnd(view) : describeTurn(view, me);
    return accept({ own: ofPlayer(view.boards, me), opponent: target, fleet: null, status });
  }
}

/** Over TCP the answer names a sunk ship that the news leaves unnamed, so a name from either is kept. */
function record(target: Board, { row, col, result, ship }: Shot): void {
  const earlier = earlierShot(target, { row, col });
  if (earlier) Object.assign(earlier, { ship: earlier.ship ?? ship });
  else recordShot(target, { row, col, result, ship });
}

function hangUpOf(socket: Socket): AbortSignal {
  if (!socket.readable) return AbortSignal.abort();
  const hangUp = new AbortController();
  whenHungUp(socket, () => hangUp.abort());
  return hangUp.signal;
}
