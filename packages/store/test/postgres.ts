import { afterAll, beforeAll } from "vitest";
import { startPostgres } from "../../../apps/bench/src/postgres.ts";

export { freePort } from "@battleship/sockets";
export { asOrdinaryUser, PASSWORD } from "../../../apps/bench/src/postgres.ts";

/** A real PostgreSQL for the tests of one file. */
export function usePostgres() {
  const postgres = {};
  beforeAll(async () => void Object.assign(postgres, await startPostgres()));
  afterAll(() => postgres.remove?.());
  return postgres;
}
