import { hash } from "node:crypto";
import { expect, test } from "vitest";
import { FORMAT_1, folderOfFormat1 } from "./journal-1.ts";
import { FLEET, KEY, rig, SHIPS, turn, WATER } from "./rig.ts";

const { room, paths, matches, events } = FORMAT_1;

test("a journal of format 1 opens whole, also a second time, and its live matches go on", async () => {
  const gateway = await (await rig({ data: folderOfFormat1() })).restart("crash");
  const { http } = gateway;

  expect((await http.get("/api/matches").query({ room })).body.matches).toEqual(matches);
  for (const [id, { count, sha256 }] of Object.entries(events)) {
    const all = await gateway.events(id);
    expect([all.length, hash("sha256", JSON.stringify(all))]).toEqual([count, sha256]);
  }
  expect((await http.get(`${paths.winner}state`)).body).toMatchObject({ fleet: FLEET, result: { winner: 1 } });
  const loud = matches.find(({ players }) => players[0].name === "loud");
  expect(await gateway.journal.events(loud.id, 1)).toHaveLength(1);

  const keyed = await gateway.player("keyed", { password: `xyzzy?room=${encodeURIComponent(room)}&key=${KEY}` });
  expect((await keyed.until(({ tag }) => tag === "PlayerTurn")).slice(30)).toEqual([turn(1)]);
  for (const [index, reply] of [
    [15, "H"],
    [16, "SD"],
  ]) {
    keyed.move(WATER[index]);
    await http.post(paths.live).query({ x: SHIPS[index].col, y: SHIPS[index].row }).expect(200, reply);
  }
  expect((await keyed.until(({ win }) => win)).at(-1)).toMatchObject({ player: 2, win: true });
  for (const x of [8, 9]) await http.post(`${paths.vsBot}?x=${x}&y=9`).expect(200);
  expect((await gateway.seat({ room: "queue" })).player).toBe(2);
});
