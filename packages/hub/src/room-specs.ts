import { CLASSIC, type Refusal, refuse } from "@battleship/core";
import type { RoomRecord } from "./journal.ts";
import type { RoomHost, RoomSpec } from "./room.ts";
import type { RoomSeat } from "./seat.ts";
import { shardOf } from "./shards.ts";

/** The rooms that are not plain classic ones: those that the gateway was started with, and those made since. */
export class RoomSpecs {
  readonly #host: RoomHost & { readonly seats: ReadonlySet<RoomSeat> };
  readonly #fixed: ReadonlyMap<string, RoomSpec>;
  readonly #made = new Map<string, RoomSpec>();

  constructor(host: RoomHost & { readonly seats: ReadonlySet<RoomSeat> }, fixed: readonly RoomSpec[]) {
    this.#host = host;
    this.#fixed = new Map(fixed.map((spec) => [spec.name, spec]));
  }

  get fixed(): RoomSpec[] {
    return [...this.#fixed.values()];
  }

  /** Of the whole site, as the journal has them. */
  async readMade(): Promise<RoomRecord[]> {
    return (await this.#host.journal.rooms()).filter(({ name }) => !this.#fixed.has(name));
  }

  async recover(shards: ReadonlySet<number>): Promise<void> {
    const made = await this.readMade();
    for (const name of this.#made.keys()) if (shards.has(shardOf(name))) this.#made.delete(name);
    for (const spec of made) if (shards.has(shardOf(spec.name))) this.#made.set(spec.name, spec);
  }

  of(name: string): RoomSpec {
    return this.#fixed.get(name) ?? this.#made.get(name) ?? { name, rules: CLASSIC };
  }

  checkChange(name: string): Refusal<"conflict" | "no-owner"> | undefined {
    if (!this.#fixed.has(name)) return this.#host.holdings.check(name);
    return refuse("conflict", "that room is in the rooms file, so it can be changed only there, with a restart");
  }

  /** With no spec, the room becomes a plain one. Matches in play go on as they began. */
  async change(name: string, spec: RoomSpec | undefined): Promise<Refusal<"conflict" | "no-owner"> | undefined> {
    const refusal = this.checkChange(name);
    if (refusal) return refusal;
    const { rooms, seats, commits } = this.#host;
    const before = this.of(name);
    if (spec) this.#made.set(name, spec);
    else this.#made.delete(name);
    const after = this.of(name);
    rooms.get(name)?.follow(after);
    const isSameGame = before.vs === after.vs && JSON.stringify(before.rules) === JSON.stringify(after.rules);
    for (const seat of isSameGame ? [] : seats) {
      if (seat.room === name && !seat.hasMatch) seat.dismiss("the room's rules or its bot have changed; join it again");
    }
    commits.addEdit({ type: "room", name, spec });
    return commits.whenDurable(undefined);
  }
}
