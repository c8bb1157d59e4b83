// A gateway with a tournament on it, and entrants that play it over real sockets.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { getEntry, getTournament, openAdmin } from "@battleship/client";
import { rig, SHIPS, until, WATER } from "./rig.ts";

export const OTHER_FLEET = [5, 6, 7, 8, 9].map((row) => ({ row, col: 0, vertical: false }));

/** Creates a tournament of these names. It is started unless `isOpen`. */
export async function tournamentOf(names, { isOpen = false, settings = {}, ...plan } = {}) {
  const gateway = await rig(settings);
  const admin = openAdmin(gateway.url, "admin");
  const entrants = names.map((name) => ({ name, details: { email: `${name}@private.example` } }));
  const { id, entrants: issued } = await admin.createTournament({ name: "lab5", entrants, ...plan });
  const codes = Object.fromEntries(issued.map(({ name, code }) => [name, code]));
  if (!isOpen) await admin.tournament(id).start();
  const state = () => getTournament(gateway.url, id);

  /** Takes a seat, and is present until `paired` resolves. */
  async function enter(name, options = {}) {
    const seat = await gateway.seat({ entry: codes[name], ...options });
    const paired = gateway.http.get(`${seat.path}state?wait=60`).then(({ body }) => body);
    paired.catch(() => {});
    return { ...seat, paired };
  }

  async function meet(a, b) {
    const seats = [await enter(a), await enter(b)];
    const [{ match, player }] = await Promise.all(seats.map(({ paired }) => paired));
    return { match, [a]: seats[0], [b]: seats[1], first: player === 1 ? a : b };
  }

  return {
    ...gateway,
    id,
    codes,
    admin,
    instructor: admin.tournament(id),
    state,
    enter,
    meet,
    entry: (name) => getEntry(gateway.url, codes[name]),
    /** Each entrant's wins and losses, such as `{ ada: "1-0" }`. */
    records: async () =>
      Object.fromEntries((await state()).standings.map(({ name, won, lost }) => [name, `${won}-${lost}`])),
    untilState: (condition) => until(async () => condition(await state())),
    /** The quick way to a result: the loser resigns. */
    async beat(winner, loser) {
      const met = await meet(winner, loser);
      await met[loser].leave();
      return met;
    },
    /** Plays a whole match over HTTP. */
    async sink(winner, loser) {
      const met = await meet(winner, loser);
      await Promise.all([fireAll(met[winner], SHIPS), fireAll(met[loser], WATER)]);
      return met;
    },
  };
}

async function fireAll(seat, cells) {
  for (const cell of cells) if ((await seat.fire(cell)).status !== 200) return;
}

/** All that a gateway's journal files hold. SQLite's `-shm` index has no records, and Windows lets nobody read it. */
export function storedText(data) {
  const files = readdirSync(data).filter((name) => name.startsWith("journal") && !name.endsWith("-shm"));
  return files.map((name) => readFileSync(join(data, name), "latin1")).join();
}
