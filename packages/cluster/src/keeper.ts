import { setTimeout as sleep } from "node:timers/promises";
import type { HubControl } from "@battleship/hub";
import type { Membership } from "@battleship/store/postgres";
import { type Observable, Subject } from "rxjs";
import { Overview } from "./overview.ts";
import { type Holder, shardsToRelease, shardsToTake } from "./shard-plan.ts";

const BEAT_MS = 250;
/** Once in this many beats, the gateway ends the database sessions of any others that are stuck. */
const BEATS_A_SWEEP = 8;

export interface Move {
  readonly what: "took over" | "handed over";
  readonly shards: number;
}

/**
 * Four times a second, this reads from the database which gateways there are and who owns each shard. That read is
 * called a survey, and is also this gateway's heartbeat. It then takes or gives up shards to reach a fair share.
 */
export class ShardKeeper {
  readonly overview: Overview;
  readonly #surveys = new Subject<void>();
  /** Emits after each survey, once the overview has been updated. */
  readonly surveys: Observable<void> = this.#surveys.asObservable();
  readonly #moves = new Subject<Move>();
  readonly moves: Observable<Move> = this.#moves.asObservable();
  readonly #membership: Membership;
  readonly #control: HubControl;
  #isMoving = false;
  #hasToldOfDrain = false;

  static async open(membership: Membership, control: HubControl): Promise<ShardKeeper> {
    return new ShardKeeper(membership, control, new Overview(await membership.survey(), performance.now()));
  }

  private constructor(membership: Membership, control: HubControl, overview: Overview) {
    this.#membership = membership;
    this.#control = control;
    this.overview = overview;
  }

  async refresh(): Promise<void> {
    const survey = await this.#membership.survey();
    this.overview.update(survey, performance.now(), this.#membership.session.reconnectedAt);
    this.#surveys.next();
  }

  /** It ends only by failing, which it also does once the membership is closed. */
  run(): Promise<never> {
    return new Promise((_, fail) => this.#beat(fail).catch(fail));
  }

  async #beat(fail: (error: unknown) => void): Promise<void> {
    for (let beat = 1; ; beat++) {
      if (this.#control.isDraining() && !this.#hasToldOfDrain) {
        this.#hasToldOfDrain = true;
        await this.#membership.markDraining();
      }
      // A survey that was asked for during a move may show what the move has just changed.
      const wasMoving = this.#isMoving;
      await this.refresh();
      // Recovery can take seconds, in which the heartbeat must go on.
      if (!wasMoving) this.#move().catch(fail);
      if (beat % BEATS_A_SWEEP === 0) await this.#membership.endStuckSessions();
      await sleep(BEAT_MS, undefined, { ref: false });
    }
  }

  async #move(): Promise<void> {
    const [control, membership] = [this.#control, this.#membership];
    const { id, held } = membership.session;
    const holder: Holder = {
      id,
      held: new Set(held.keys()),
      isDraining: control.isDraining(),
      costsOfMoving: control.costsOfMoving,
    };
    const wanted = shardsToTake(this.overview, holder);
    const surplus = wanted.length > 0 ? [] : shardsToRelease(this.overview, holder);
    if (wanted.length + surplus.length === 0) return;
    this.#isMoving = true;
    if (wanted.length > 0) {
      const taken = await membership.take(wanted);
      if (taken.length > 0)
        await control.recover(taken).then(() => this.#moves.next({ what: "took over", shards: taken.length }));
    } else {
      await control.handOver(surplus);
      await membership.release(surplus);
      this.#moves.next({ what: "handed over", shards: surplus.length });
    }
    this.#isMoving = false;
  }
}
