// The manual's own commands for backup and restore.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getEntry, openAdmin } from "@battleship/client";
import { expect, test } from "vitest";
import { scratch } from "../../gateway/test/rig.ts";
import { gatewayProcess, need, start } from "./run.ts";

const MANUAL = readFileSync(new URL("../../../docs/operating.md", import.meta.url), "utf8");
const SECTION = MANUAL.split("\n## ").find((section) => section.startsWith("Restarts and backup"));
const [BACKUP, RESTORE] = [...SECTION.matchAll(/```sh\n(.*?)```/gs)].map(([, script]) => script);

test("a backup and a restore work the second time too, and a restore with no sound backup loses nothing", async () => {
  need("SQLite's command line", "sqlite3");
  const cwd = scratch();
  const shell = (script) => start("sh", ["-c", script], { cwd }).done;
  const succeeds = async (script) => expect(await shell(script)).toEqual({ code: 0, stdout: "", stderr: "" });
  let gateway = await gatewayProcess({ data: join(cwd, "battleship-data"), flags: ["--admin-token", "admin"] });
  const admin = openAdmin(gateway.url, "admin");
  const create = (name) => admin.createTournament({ name, entrants: [{ name: "ada" }] });
  const names = async () => (await admin.listTournaments()).map(({ name }) => name);

  const kept = [];
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    kept.push(`before ${signal}`);
    const { entrants } = await create(kept.at(-1));
    await succeeds(BACKUP);
    await create("after the backup");
    await gateway.stop(signal);
    await succeeds(RESTORE);
    gateway = await gateway.again();
    expect(await names()).toEqual(kept);
    expect(await getEntry(gateway.url, entrants[0].code)).toMatchObject({ title: kept.at(-1) });
  }

  await create("only in the journal");
  await gateway.stop("SIGKILL");
  renameSync(join(cwd, "backup.sqlite"), join(cwd, "elsewhere"));
  expect((await shell(RESTORE)).code).not.toBe(0);
  for (const length of [0, 20_000]) {
    writeFileSync(join(cwd, "backup.sqlite"), readFileSync(join(cwd, "elsewhere")).subarray(0, length));
    expect((await shell(RESTORE)).code).not.toBe(0);
  }
  await gateway.again();
  expect(await names()).toEqual([...kept, "only in the journal"]);
});
