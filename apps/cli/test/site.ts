// Gateway processes on one database, behind the HAProxy that the manual sets up.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openAdmin, takeSeat } from "@battleship/client";
import { shardOf } from "@battleship/hub";
import { connectTcp } from "@battleship/tcp/client";
import { freePort } from "../../../packages/store/test/postgres.ts";
import { relayTo } from "../../gateway/test/relay.ts";
import { boardOf, clientsFor, FLEET, KEY, SHIPS, scratch, until, WATER } from "../../gateway/test/rig.ts";
import { gatewayProcess, start } from "./run.ts";

/** Requests to the site fail while it is in trouble, and that counts as "not yet". */
export const untilAnswered = (ask) => until(() => ask().catch(() => false));

function haproxyConfig(gateways, { tcpPort, httpPort }) {
  const manual = readFileSync(new URL("../../../docs/several-gateways.md", import.meta.url), "utf8");
  const servers = (line) =>
    gateways.map((gateway, index) =>
      line
        .replace("one", `g${index}`)
        .replace("10.0.0.11", "127.0.0.1")
        .replace("3001", gateway.tcpPort)
        .replace("8080", gateway.httpPort),
    );
  return `${/```haproxy\n(.*?)\n *```/s.exec(manual)[1]}\n`
    .replaceAll(/^ *server two.*\n/gm, "")
    .replace("bind :3001", `bind 127.0.0.1:${tcpPort}`)
    .replace("bind :8080", `bind 127.0.0.1:${httpPort}`)
    .replaceAll(/^ *server one.*$/gm, (line) => servers(line).join("\n"));
}

/** Each gateway reaches the database through a relay of its own, which can be cut. */
export async function startSite(postgres, count) {
  const database = await postgres.newDatabase();
  async function startOne() {
    const [relay, innerPort] = [await relayTo(postgres.port), await freePort()];
    const url = database.urlThrough(new URL(relay.url).port);
    const flags = [
      "--database",
      url,
      "--advertise",
      `127.0.0.1:${innerPort}`,
      "--admin-token",
      "admin",
      "--trust-proxy",
    ];
    const gateway = { ...(await gatewayProcess({ flags })), relay, innerPort };
    return Object.assign(gateway, { restart: async () => Object.assign(gateway, await gateway.again()) });
  }
  const gateways = await Promise.all(Array.from({ length: count }, startOne));
  const ports = { tcpPort: await freePort(), httpPort: await freePort() };
  const config = join(scratch(), "haproxy.cfg");
  writeFileSync(config, haproxyConfig(gateways, ports));
  const haproxy = start("haproxy", ["-db", "-f", config], { env: { PATH: `${process.env.PATH}:/usr/sbin` } });
  const front = clientsFor(ports);
  const admin = openAdmin(front.url, "admin");
  const isWhole = async () => (await admin.status()).gateways.filter(({ reachable }) => reachable).length === count;
  const isShared = async () => (await admin.status()).gateways.every(({ shards }) => shards >= 256 / count - count);
  await Promise.race([
    untilAnswered(isWhole).then(() => untilAnswered(isShared)),
    haproxy.says(/a word that it never says/),
  ]);

  async function ownerOf(room) {
    const [{ port }] = await database.sql(
      "SELECT port FROM battleship.gateways JOIN battleship.shards ON owner = id WHERE shard = $1",
      [shardOf(room)],
    );
    return gateways.find(({ innerPort }) => innerPort === port);
  }
  return { ...front, ...ports, admin, database, gateways, haproxy, ownerOf, untilWhole: () => untilAnswered(isWhole) };
}

/** Both players of a duel fire at these in order, so that player 1 wins with the last. */
export const CELLS = [...WATER.slice(0, 60), ...SHIPS];

/**
 * A match that goes on as far as it is allowed to, through whatever happens to the site. Player 1 uses HTTP, and
 * player 2 uses HTTP or TCP with a key. `answered` has every result that each was told of its own shots.
 */
export async function startDuel(site, room, protocol, paceMs = 40) {
  const answered = [[], []];
  let allowed = 0;
  const mayFire = async (shot) => {
    await sleep(paceMs);
    await until(() => shot < allowed);
  };

  async function playHttp(seat, results) {
    for (const [shot, cell] of CELLS.entries()) {
      await mayFire(shot);
      const outcome = await seat
        .fire(cell)
        .catch((error) => (error.code === "ended" ? undefined : Promise.reject(error)));
      if (!outcome) return;
      results.push(outcome.result !== "miss");
    }
  }

  /** One connection's part of the match. Says whether the match is over. */
  async function playConnection(results) {
    const hello = { name: "tcp", password: `xyzzy?room=${room}&key=${KEY}`, role: "player" };
    const { value: client } = await connectTcp({ host: "127.0.0.1", port: site.tcpPort }, hello).catch(() => ({}));
    let [fired, isOver] = [0, false];
    await client?.messages.forEach((message) => {
      if (message.tag === "config") client.place(FLEET);
      const isOwn = message.player === client.welcome.role;
      if (message.tag === "PlayerTurn" && isOwn) mayFire(fired).then(() => client.move(CELLS[fired]));
      if (message.tag !== "PlayerFires") return;
      if (isOwn && fired++ >= results.length) results.push(message.hit);
      isOver = message.win;
      if (isOver) client.close();
    });
    return isOver;
  }

  async function playTcp(results) {
    while (!(await playConnection(results))) await sleep(100);
  }

  const sit = () => takeSeat(site.url, { room, board: boardOf(FLEET) });
  const first = await sit();
  const second = protocol === "http" ? playHttp(await sit(), answered[1]) : playTcp(answered[1]);
  const { match } = await first.paired();
  const done = Promise.all([playHttp(first, answered[0]), second]);
  return {
    match,
    room,
    protocol,
    answered,
    /** Resolves once both have fired this many shots, or the match is over. */
    playTo(shots) {
      allowed = shots;
      return Promise.race([done, until(() => answered[1].length >= shots)]);
    },
  };
}
