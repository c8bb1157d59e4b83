import { crc32 } from "node:zlib";
import { type Refusal, refuse } from "@battleship/core";

/** Several gateways divide their rooms into this many shards. Each match is stored with its shard, so never change it. */
export const SHARDS = 256;
export const ALL_SHARDS: readonly number[] = Array.from({ length: SHARDS }, (_, shard) => shard);

export const NOT_HERE = refuse("no-owner", "that room is moving to another gateway; try again in a moment");

export function shardOf(room: string): number {
  return crc32(room) % SHARDS;
}

/** The shards whose rooms this hub may act in. No other hub holds any of them. */
export class Holdings {
  /** Each taking of a shard makes a new object. Slow work compares them to see whether the shard was lost meanwhile. */
  readonly #tenures = new Map<number, object>();

  get size(): number {
    return this.#tenures.size;
  }

  has(shard: number): boolean {
    return this.#tenures.has(shard);
  }

  tenureOf(room: string): object | undefined {
    return this.#tenures.get(shardOf(room));
  }

  check(room: string): Refusal<"no-owner"> | undefined {
    return this.tenureOf(room) ? undefined : NOT_HERE;
  }

  add(shards: readonly number[]): void {
    for (const shard of shards) this.#tenures.set(shard, {});
  }

  remove(shards: readonly number[]): void {
    for (const shard of shards) this.#tenures.delete(shard);
  }
}
