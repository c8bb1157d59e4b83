// The gateway as a process, on a machine that does not cooperate.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, openSync } from "node:fs";
import { join } from "node:path";
import { makeRequest, splitMessage } from "@battleship/http/wire";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, onTestFinished, test } from "vitest";
import { clientsFor, raw, scratch, until, unusedPort, WATER } from "../../gateway/test/rig.ts";
import { BATTLESHIP, battleship, gatewayProcess, IS_WINDOWS, start } from "./run.ts";

/** Starts matches, ten at a time, and fires once in each. Every match logs a line of over 1 KiB. */
async function playMatches({ httpPort }, count) {
  const post = (path, body) =>
    raw(httpPort, makeRequest({ line: `POST ${path}`, body, type: "application/json" }, "localhost"));
  async function startAndFire() {
    const ticket = await post("/api/seats", JSON.stringify({ vs: "random", name: "\x01".repeat(200) }));
    const { pathname } = new URL(JSON.parse(splitMessage(ticket).body).url);
    expect(await post(`${pathname}?x=0&y=0`)).toMatch(/^HTTP\/1.1 200/);
  }
  for (let begun = 0; begun < count; begun += 10) await Promise.all(Array.from({ length: 10 }, startAndFire));
}

test.each([
  ["has gone", (stdout) => stdout.destroy(), 30],
  ["has stopped reading", (stdout) => stdout.pause(), 300],
])("when the log's reader %s, play goes on and SIGTERM stops it cleanly", async (_, spoil, matches) => {
  const gateway = await gatewayProcess();
  spoil(gateway.child.stdout);
  await playMatches(gateway, matches);
  void gateway.stop("SIGTERM");
  // On Windows a gateway whose log is stuck has to end itself by force, which gives status 1.
  expect(await once(gateway.child, "exit")).toEqual([expect.toBeOneOf(IS_WINDOWS ? [0, 1] : [0]), null]);
  gateway.child.stdout.resume();
});

test.skipIf(IS_WINDOWS)("so it does after `| head -3`, with nothing logged since", async () => {
  const script = '{ "$@" & echo "pid $!" >&2; wait $!; echo "status $?" >&2; } | { head -3; exec <&-; echo gone; }';
  const flags = ["--data", scratch(), "--tcp-port", 0, "--http-port", 0];
  const shell = start("sh", ["-c", script, "sh", process.execPath, BATTLESHIP, "gateway", ...flags]);
  await shell.says(/^gone/m);
  process.kill(Number((await shell.says(/pid (\d+)/))[1]), "SIGTERM");
  await shell.says(/status 0/);
});

test.skipIf(!existsSync("/dev/full"))("so it does when the log's disk is full", async () => {
  const ports = { tcpPort: 0, httpPort: await unusedPort() };
  const flags = ["--data", scratch(), "--tcp-port", "0", "--http-port", `${ports.httpPort}`];
  const child = spawn(process.execPath, [BATTLESHIP, "gateway", ...flags], {
    stdio: ["ignore", openSync("/dev/full", "w"), "ignore"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const gateway = clientsFor(ports);
  await until(() =>
    gateway.http.get("/healthz").then(
      ({ ok }) => ok,
      () => false,
    ),
  );
  await playMatches(ports, 30);
  child.kill("SIGTERM");
  expect(await once(child, "exit")).toEqual([0, null]);
});

test.skipIf(!existsSync("/dev/full"))("another command whose output cannot be written says so, and fails", async () => {
  const child = spawn(process.execPath, [BATTLESHIP, "board"], {
    stdio: ["ignore", openSync("/dev/full", "w"), "pipe"],
  });
  const [said, [code]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
  expect([code, String(said)]).toEqual([2, expect.stringMatching(/cannot write the output.*no space/)]);
});

test("while another program locks the journal, a shot waits and /healthz says why; a stop does not hang", async () => {
  const gateway = await gatewayProcess();
  const seat = await gateway.seat({ vs: "random" });
  const other = new DatabaseSync(join(gateway.data, "journal.sqlite"), { timeout: 10_000 });
  onTestFinished(() => other.close());
  other.exec("BEGIN IMMEDIATE");
  const shot = seat.fire(WATER[0]);
  await gateway.says(/Another program may have it locked/);
  await gateway.http.get("/healthz").expect(503, /journal-stuck/);
  other.exec("ROLLBACK");
  expect((await shot).status).toBe(200);
  await gateway.http.get("/healthz").expect(200);

  other.exec("BEGIN IMMEDIATE");
  await gateway.player("needs a commit to be stopped", { password: "xyzzy?room=alone" });
  await gateway.hello("x", { password: "xyzzy?vs=random&key=0123456789abcdef" }).then(({ socket }) => socket.destroy());
  expect((await gateway.stop("SIGTERM")).code).toBe(0);
});

test("--host localhost is reached by clients that know only IPv4", async () => {
  const gateway = await gatewayProcess({ flags: ["--host", "localhost"] });
  expect((await gateway.hello("java")).welcome.tag).toBe("welcome");
  const { code, stderr } = await battleship(["gateway", "--data", scratch(), "--host", "[::2]", "--tcp-port", 0]).done;
  expect([code, stderr]).toEqual([2, expect.stringMatching(/cannot listen on ::2, port 0/)]);
});
