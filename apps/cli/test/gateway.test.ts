import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { takeSeat } from "@battleship/client";
import { expect, test } from "vitest";
import {
  boardOf,
  FLEET,
  followUntilTestEnds,
  notice,
  rig,
  SHIPS,
  scratch,
  studentServer,
  WATER,
} from "../../gateway/test/rig.ts";
import { BATTLESHIP, battleship, gatewayProcess, IS_WINDOWS, start, whenReady } from "./run.ts";

const FREE_PORTS = ["--tcp-port", 0, "--http-port", 0];

test.each(["SIGINT", "SIGTERM", "SIGHUP"])("%s stops it cleanly, and players are told", async (signal) => {
  const gateway = await gatewayProcess();
  const ada = await gateway.player("ada\u009b[2J", { password: "xyzzy?vs=hunt" });
  const spectator = await gateway.feed();
  const { code, stdout, stderr } = await gateway.stop(signal);
  expect([code, stderr, await spectator.closed]).toEqual([0, "", 1001]);
  expect((await ada.rest()).slice(-2)).toEqual([notice(/gateway stopped/), "closed"]);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).msg),
  ).toContain("stopped");
  const token = join(gateway.data, "admin-token");
  if (!IS_WINDOWS) expect(statSync(token).mode & 0o777).toBe(0o600);
  for (const unwanted of [readFileSync(token, "utf8").trim(), "\u009b"]) expect(stdout).not.toContain(unwanted);
});

test("a variable stands for a flag, and a flag outweighs it", async () => {
  const env = {
    ...process.env,
    BATTLESHIP_PASSWORD: "plugh",
    BATTLESHIP_TCP_PORT: "1",
    BATTLESHIP_TRUST_PROXY: "true",
    BATTLESHIP_DATA: scratch(),
  };
  const gateway = await whenReady(battleship(["gateway", ...FREE_PORTS], { env }));
  expect((await gateway.hello("a")).welcome.tag).toBe("bye");
  expect((await gateway.hello("a", { password: "plugh" })).welcome.tag).toBe("welcome");
  await gateway.http.post("/api/seats").set("X-Forwarded-For", "192.0.2.1").send({ port: true }).expect(201);
});

test.each([
  [["--tcp-port", "70000"], /--tcp-port.*a port, from 0 to 65535/],
  [["--turn-timeout", "soon"], /--turn-timeout.*seconds/],
  [["--seat-ports", "9-1"], /--seat-ports.*6001-6200/],
  [["--trust-proxy", "everyone"], /--trust-proxy takes addresses/],
  [["--rooms", "absent.json"], /absent.json.*looks like/],
  [["--password", "abc\r"], /control character.*Windows/],
  [["--log-level", "loud"], /--log-level.*debug/],
])("%j gets one line and exit status 1", async (flags, cause) => {
  const { code, stderr } = await battleship(["gateway", ...FREE_PORTS, "--data", scratch(), ...flags]).done;
  expect([code, stderr.trim().split("\n")]).toEqual([1, [expect.stringMatching(cause)]]);
});

test("a busy port or a data folder in use gets one line with the mend, and exit status 2", async () => {
  const [{ port }, { data }] = [await studentServer(() => ""), await rig()];
  for (const [flags, cause] of [
    [["--data", scratch(), "--http-port", port], /another program is using that port. Choose another with --http-port/],
    [["--data", data], /another gateway is using the data folder/],
  ]) {
    const { code, stderr } = await battleship(["gateway", ...FREE_PORTS, ...flags]).done;
    expect([code, stderr.trim().split("\n")]).toEqual([2, [expect.stringMatching(cause)]]);
  }
});

test("killed again and again under fire, it has every answered shot once, and its matches finish", async () => {
  let gateway = await gatewayProcess();
  const followed = await followUntilTestEnds(gateway.url);
  const seats = [];
  for (let seat = 0; seat < 12; seat++) seats.push(await takeSeat(gateway.url, { board: boardOf(FLEET) }));

  // Both plans begin with misses, and then player 1 sinks the fleet.
  const plans = [[...WATER.slice(0, 20), ...SHIPS], WATER.slice(0, 36)];
  const answered = seats.map(() => []);
  let [shots, kills, restarting] = [0, 0];
  await Promise.all(
    seats.map(async (seat, index) => {
      for (const cell of plans[index % 2]) {
        answered[index].push({ ...cell, ...(await seat.fire(cell)) });
        if (++shots % 47 !== 0) continue;
        restarting = Promise.resolve(restarting).then(async () => {
          await gateway.stop("SIGKILL");
          kills++;
          gateway = await gateway.again();
        });
      }
    }),
  );
  await restarting;

  expect(kills).toBe(9);
  for (const [index, seat] of seats.entries()) {
    const { match, player } = await seat.paired();
    const events = await gateway.events(match);
    expect(events.filter((event) => event.player === player)).toMatchObject(answered[index]);
    expect(events.at(-1)).toMatchObject({ winner: 1, reason: "sunk" });
    await expect.poll(() => followed.filter((event) => event.match === match), { timeout: 10_000 }).toEqual(events);
  }
});

// Windows has no limit on the size of a process's files, which stands for a full disk here.
test.skipIf(IS_WINDOWS)("when the disk fills it says so and exits, having answered only what it saved", async () => {
  const data = scratch();
  const gateway = await whenReady(
    start("sh", [
      "-c",
      'ulimit -f 600; exec "$@"',
      "sh",
      process.execPath,
      BATTLESHIP,
      "gateway",
      ...FREE_PORTS,
      "--data",
      data,
    ]),
  );
  const seats = [await gateway.seat(), await gateway.seat()];
  let answered = 0;
  while (await seats[answered % 2].fire(WATER[answered >> 1]).catch(() => false)) answered++;
  expect(await gateway.done).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/could not be written.*start the gateway again/),
  });
  expect(answered).toBeGreaterThan(0);
  expect(await (await gatewayProcess({ data })).events(seats[1].match)).toHaveLength(1 + answered);
});
