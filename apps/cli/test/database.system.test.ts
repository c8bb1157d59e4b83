// What an operator meets when first pointing the commands at a database.
import { hash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getEntry, getTournament, openAdmin } from "@battleship/client";
import { expect, test } from "vitest";
import { asOrdinaryUser, freePort, PASSWORD, usePostgres } from "../../../packages/store/test/postgres.ts";
import { FORMAT_1, folderOfFormat1 } from "../../gateway/test/journal-1.ts";
import { SHIPS, scratch } from "../../gateway/test/rig.ts";
import { battleship, gatewayProcess, start } from "./run.ts";

const postgres = usePostgres();
const gateway = (...flags) =>
  battleship(["gateway", "--tcp-port", 0, "--http-port", 0, "--data", scratch(), ...flags]).done;
const migrate = (data, url) => battleship(["migrate", "--data", data, "--database", url]).done;
const digestOf = (folder) =>
  readdirSync(folder).map((name) => [name, hash("sha256", readFileSync(join(folder, name)))]);

async function startPooler({ name }) {
  const [folder, port] = [scratch(), await freePort()];
  const settings = [
    `listen_port = ${port}`,
    "listen_addr = 127.0.0.1",
    "pool_mode = transaction",
    "auth_type = plain",
    "auth_file = users",
    "unix_socket_dir =",
  ];
  writeFileSync(join(folder, "users"), `"ada" "${PASSWORD}"\n`);
  writeFileSync(
    join(folder, "pooler.ini"),
    `[databases]\n${name} = host=127.0.0.1 port=${postgres.port}\n[pgbouncer]\n${settings.join("\n")}\n`,
  );
  await start("pgbouncer", ["pooler.ini"], {
    ...asOrdinaryUser(folder),
    env: { PATH: `${process.env.PATH}:/usr/sbin` },
  }).says(/process up/);
  return port;
}

test("a database that cannot be used gets one line with the cause, and never shows the password", async () => {
  const database = await postgres.newDatabase();
  const { url, urlThrough } = database;
  const cases = [
    [/must be a URL/, url.replace("postgres:", "mysql:")],
    [/percent-encoded/, decodeURIComponent(url)],
    [/must be a URL/, url.replace(`${postgres.port}`, "port")],
    [/nothing is listening/, urlThrough(await freePort())],
    [/password authentication failed/, url.replace("tests@", "tests2@")],
    [/wants a password/, url.replace(/ada:.*@/, "ada@")],
    [/"site\d+x" does not exist/, `${url}x`],
    [/pooler/, urlThrough(await startPooler(database))],
    [/does not support SSL/, `${url}?sslmode=require`],
    [/needs --advertise/, url, "--host", "0.0.0.0"],
    [/--seat-ports/, url, "--seat-ports", "6001-6002"],
  ];
  for (const [cause, ...flags] of cases) {
    const { code, stdout, stderr } = await gateway("--database", ...flags);
    expect([code > 0, stdout, stderr.split("\n")]).toEqual([true, "", [expect.stringMatching(cause), ""]]);
    expect(stderr).not.toMatch(/w0rd/);
  }
  for (const { stderr } of [await gateway(`--databse=${url}`), await migrate(url, url)])
    expect(stderr).toMatch(/ada:…@/);
});

test("migrate copies a killed gateway's history, rooms, tournaments and token, and its live match goes on", async () => {
  const old = await gatewayProcess();
  const token = readFileSync(join(old.data, "admin-token"), "utf8");
  const admin = openAdmin(old.url, token);
  await admin.setRoom({ name: "wide", cols: 12, tcpPort: 0 });
  const { id, entrants } = await admin.createTournament({
    name: "lab5",
    entrants: [{ name: "ada" }],
    bots: ["hunt", "random"],
  });
  await admin.tournament(id).start();
  while ((await getTournament(old.url, id)).played < 2);
  const [ada, bob, over] = [await old.seat(), await old.seat(), await old.seat({ vs: "hunt" })];
  const atPort = await old.seat({ vs: "hunt", port: true });
  await Promise.all([ada.fire(SHIPS[0]), over.leave()]);
  const before = [await getTournament(old.url, id), await old.events(bob.match), await over.state()];

  const { url } = await postgres.newDatabase();
  expect(await migrate(old.data, url)).toMatchObject({ code: 2, stderr: expect.stringMatching(/stop it first/) });
  await old.stop("SIGKILL");
  const files = digestOf(old.data);
  expect((await migrate(old.data, url)).stdout).toMatch(/^Copied 5 matches, 1 room and 1 tournament/);
  expect([(await migrate(old.data, url)).stderr, digestOf(old.data)]).toEqual([
    expect.stringMatching(/Nothing was copied/),
    files,
  ]);

  const flags = ["--database", url];
  await gatewayProcess({ flags });
  const site = await gatewayProcess({ flags, httpPort: old.httpPort });
  expect([await getTournament(site.url, id), await site.events(bob.match), await over.state()]).toEqual(before);
  expect([(await bob.fire(SHIPS[0])).text, (await getEntry(site.url, entrants[0].code)).owed]).toEqual(["hit=1", 4]);
  expect((await atPort.state()).result.reason).toBe("aborted");
  const { stdout } = await battleship(["admin", "status", "--gateway", site.url, "--data", site.data]).done;
  expect(stdout).toMatch(/gateway +shards\n127.0.0.1:\d+ +\d+\n127.0.0.1:\d+ +\d+ +this one\n/);
  expect((await admin.status()).rooms).toMatchObject([{ name: "wide", cols: 12 }]);
  expect((await migrate(old.data, url)).stderr).toMatch(/gateways are running/);
  expect((await migrate(scratch(), url)).stderr).toMatch(/has no journal.sqlite/);
});

test("migrate reads a journal of format 1, and leaves it in that format", async () => {
  const data = folderOfFormat1();
  const files = digestOf(data);
  const { url } = await postgres.newDatabase();
  expect([(await migrate(data, url)).code, digestOf(data)]).toEqual([0, files]);
  const { http, events } = await gatewayProcess({ flags: ["--database", url] });
  expect((await http.get("/api/matches").query({ room: FORMAT_1.room })).body.matches).toEqual(FORMAT_1.matches);
  for (const [id, { sha256 }] of Object.entries(FORMAT_1.events))
    expect(hash("sha256", JSON.stringify(await events(id)))).toBe(sha256);
  await http.post(`${FORMAT_1.paths.vsBot}?x=8&y=9`).expect(200);
});
