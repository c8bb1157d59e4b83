import type { Pair } from "@battleship/core";
import type { Entrant, LiveCount } from "@battleship/tournament";
import type { Table } from "../table.ts";

/** A tournament's matches in play. `Tournament` does not have them, since they have no result yet. */
export class LiveMatches {
  /** Oldest first. */
  readonly #entrants = new Map<Table, Pair<Entrant>>();
  /** Only a house bot has more than one. */
  readonly #tables = new Map<Entrant, Set<Table>>();

  get all(): ReadonlyMap<Table, Pair<Entrant>> {
    return this.#entrants;
  }

  readonly count: LiveCount = (first, second) => {
    const [own, others] = [this.of(first), this.of(second)];
    let count = 0;
    for (const table of own.size < others.size ? own : others) {
      const pair = this.#entrants.get(table);
      if (pair?.[0] === first && pair[1] === second) count++;
    }
    return count;
  };

  of(entrant: Entrant): Set<Table> {
    const tables = this.#tables.get(entrant) ?? new Set();
    this.#tables.set(entrant, tables);
    return tables;
  }

  add(table: Table, entrants: Pair<Entrant>): void {
    this.#entrants.set(table, entrants);
    for (const entrant of entrants) this.of(entrant).add(table);
  }

  remove(table: Table): Pair<Entrant> | undefined {
    const entrants = this.#entrants.get(table);
    this.#entrants.delete(table);
    for (const entrant of entrants ?? []) this.of(entrant).delete(table);
    return entrants;
  }
}
