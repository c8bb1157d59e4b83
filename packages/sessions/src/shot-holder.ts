import {
  accept,
  type Cell,
  checkTarget,
  type MatchView,
  makeBoard,
  type Player,
  type Rules,
  refuse,
  type ShotEvent,
  targetOf,
} from "@battleship/core";
import { type Fired, matchOver, type News, WITHDRAWN } from "./session.ts";
import { SinkNamer } from "./sink-names.ts";

/**
 * Makes a CSE 132 server behave like a gateway's HTTP seat. It refuses a cell that is off the board or already fired
 * on, which would cost the turn on that server, and it holds a good shot until the player's turn comes.
 */
export class ShotHolder {
  readonly #rules: Rules;
  readonly #send: (cell: Cell) => void;
  readonly #sinks = new SinkNamer();
  #view: MatchView | undefined;
  #me: Player | undefined;
  #isMyTurn = false;
  #isOver = false;
  #shot: { readonly cell: Cell; isSent: boolean; answer(fired: Fired): void } | undefined;

  constructor(rules: Rules, send: (cell: Cell) => void) {
    this.#rules = rules;
    this.#send = send;
  }

  async fire(cell: Cell, hangUp?: AbortSignal): Promise<Fired> {
    if (this.#isOver) return matchOver(this.#view);
    const target = this.#view && this.#me ? targetOf(this.#view, this.#me) : makeBoard(this.#rules);
    const refusal = checkTarget(target, cell);
    if (refusal) return refusal;
    if (this.#shot) return refuse("already-held", "another shot is already waiting for this player's turn");
    return new Promise((answer) => {
      const shot = { cell, isSent: false, answer };
      this.#shot = shot;
      this.#sendIfDue();
      const withdraw = (): void => void (this.#shot === shot && !shot.isSent && this.#answer(WITHDRAWN));
      if (hangUp?.aborted) withdraw();
      hangUp?.addEventListener("abort", withdraw);
    });
  }

  hear(news: News): void {
    if (news.type === "lobby") return;
    [this.#view, this.#me] = [news.view, news.me];
    if (news.type === "turn") {
      this.#isMyTurn = news.view.turn === news.me && !this.#shot?.isSent;
      this.#sendIfDue();
    } else if (news.event.type === "ended") this.close();
    else if (news.event.type === "shot" && news.event.player === news.me) this.#land(news.view, news.event);
  }

  close(): void {
    this.#isOver = true;
    this.#answer(matchOver(this.#view));
  }

  #sendIfDue(): void {
    if (!this.#isMyTurn || !this.#shot) return;
    this.#isMyTurn = false;
    this.#shot.isSent = true;
    this.#send(this.#shot.cell);
  }

  #land(view: MatchView, shot: ShotEvent): void {
    if (!this.#shot?.isSent) return;
    if (shot.result === "sunk") this.#answer(accept(this.#sinks.name(targetOf(view, shot.player), shot)));
    else this.#answer(accept({ result: shot.result === "hit" ? "hit" : "miss" }));
  }

  #answer(fired: Fired): void {
    this.#shot?.answer(fired);
    this.#shot = undefined;
  }
}
