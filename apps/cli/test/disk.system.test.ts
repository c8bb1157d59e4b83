// The gateway on a real disk of 24 MiB, which exists only in a mount namespace of its own.
import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { SHIPS, scratch, WATER } from "../../gateway/test/rig.ts";
import { BATTLESHIP, gatewayProcess, need, start, whenReady } from "./run.ts";

/** Runs the gateway after a shell command that gets the data folder as `$0`. */
function gatewayAfter(mount, data) {
  const gateway = [process.execPath, BATTLESHIP, "gateway", "--tcp-port", 0, "--http-port", 0, "--data", data];
  const inNamespace = ["--map-root-user", "--mount", "sh", "-c", `${mount} && exec "$@"`, data];
  return start(need("util-linux", "unshare"), [...inNamespace, ...gateway]);
}

async function onSmallDisk() {
  const data = scratch();
  const gateway = await whenReady(gatewayAfter('mount -t tmpfs -o size=24m small "$0"', data));
  const players = [await gateway.seat(), await gateway.seat()];
  return { ...gateway, players, folder: `/proc/${gateway.child.pid}/root${data}` };
}

async function playOut([ada, bob]) {
  for (const [index, cell] of [...WATER.slice(0, 60), ...SHIPS].entries()) {
    expect((await ada.fire(cell)).status).toBe(200);
    await bob.fire(WATER[index]);
  }
  expect((await bob.state()).result).toMatchObject({ winner: 1, reason: "sunk" });
}

test("chat that would fill the disk is refused, as are new seats then, and the match in play finishes", async () => {
  const gateway = await onSmallDisk();
  let answer = { status: 204 };
  while (answer.status !== 503) {
    answer = await gateway.http.post("/api/seats").send({ vs: "random" });
    const chat = answer.ok && `${new URL(answer.body.url).pathname}chat`;
    while (answer.ok) answer = await gateway.http.post(chat).send({ text: "\x01".repeat(2600) });
  }
  expect(answer.body.error.code).toBe("disk-full");
  expect((await gateway.hello("late")).welcome.tag).toBe("bye");
  await playOut(gateway.players);
  await gateway.says(/disk is nearly full/);
});

test("when another program takes the last byte, the match in play finishes, and seats come back with the space", async () => {
  const gateway = await onSmallDisk();
  expect(() => writeFileSync(`${gateway.folder}/filler`, Buffer.alloc(25 * 2 ** 20))).toThrow(/ENOSPC/);
  await gateway.http.post("/api/seats").expect(503, /disk-full/);
  await playOut(gateway.players);
  rmSync(`${gateway.folder}/filler`);
  await gateway.http.post("/api/seats").expect(201);
  expect((await gateway.stop("SIGTERM")).code).toBe(0);
});

test("a data folder that cannot be written gets one line with the cause, and never ready", async () => {
  const used = await gatewayProcess();
  await used.stop();
  const { code, stdout, stderr } = await gatewayAfter('mount --bind -o ro "$0" "$0"', used.data).done;
  expect([code, stdout, stderr]).toEqual([2, "", expect.stringMatching(/^battleship: cannot use .*read-only.*\n$/)]);
});

test("Prometheus's own linter accepts the metrics", async () => {
  const { text } = await (await gatewayProcess()).http.get("/metrics");
  const { status, stderr } = spawnSync(need("Prometheus", "promtool"), ["check", "metrics"], { input: text });
  expect([status, String(stderr)]).toEqual([0, ""]);
});
