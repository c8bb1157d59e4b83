import { CLASSIC, type Refusal, refuse } from "@battleship/core";
import type { RoomHost, RoomSpec } from "./room.ts";
import type { RoomSeat } from "./seat.ts";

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

  get made(): RoomSpec[] {
    return [...this.#made.values()];
  }

  async recover(): Promise<void> {
    for (const spec of await this.#host.journal.rooms())
      if (!this.#fixed.has(spec.name)) this.#made.set(spec.name, spec);
  }

  of(name: string): RoomSpec {
    return this.#fixed.get(name) ?? this.#made.get(name) ?? { name, rules: CLASSIC };
  }

  checkChange(name: string): Refusal<"conflict"> | undefined {
    if (!this.#fixed.has(name)) return undefined;
    return refuse("conflict", "that room is in the rooms file, so it can be changed only there, with a restart");
  }

  /** With no spec, the room becomes a plain one. Matches in play go on as they began. */
  change(name: string, spec: RoomSpec | undefined): Promise<void> {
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
