import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { isRunning, pairFolder } from "../../../packages/programs/test/folder.ts";
import { rig, scratch } from "../../gateway/test/rig.ts";
import { battleship } from "./run.ts";

const WAYS = {
  SIGHUP: (running) => running.stop("SIGHUP"),
  async "a closed output"(running, rival) {
    running.child.stdout.destroy();
    // It can notice only when it has something to print.
    rival.say("are you there?");
    return running.done;
  },
};

describe.skipIf(process.platform === "win32")("a command that is stopped", () => {
  test.each([
    ["bot", "SIGHUP"],
    ...["play", "join", "run"].flatMap((command) => Object.keys(WAYS).map((way) => [command, way])),
  ])("%s resigns and tidies up after %s", async (command, way) => {
    const [gateway, TMPDIR, { folder, logged }] = [await rig(), scratch(), pairFolder()];
    const rival = await gateway.player("rival");
    const running = battleship([command, "--gateway", gateway.url], { cwd: folder, env: { ...process.env, TMPDIR } });
    running.child.stdin.write("\n");
    await rival.until(({ tag }) => tag === "PlayerTurn");
    expect((await WAYS[way](running, rival)).code).toBe(0);
    expect((await rival.rest()).at(-2).text).toMatch(/resigned/);
    expect(readdirSync(TMPDIR)).toEqual([]);
    await expect.poll(() => logged("server").filter(isRunning), { timeout: 10_000 }).toEqual([]);
  });

  test.each(["bot", "play", "join", "run"])("%s is not paired once it has been killed", async (command) => {
    const gateway = await rig();
    const running = battleship([command, "--gateway", gateway.url], {
      cwd: pairFolder().folder,
      env: { ...process.env, TMPDIR: scratch() },
    });
    running.child.stdin.write("\n");
    await running.says(/waiting for an opponent/i);
    await gateway.until((seats) => seats.length === 1);
    await running.stop("SIGKILL");
    // One whole request later, the gateway has seen its connections close.
    await gateway.http.get("/api/matches");
    const [first, second] = [await gateway.seat(), await gateway.seat()];
    expect([first.match, second.match]).toEqual([undefined, expect.any(String)]);
  });

  test("run takes its programs with it even when it is killed", async () => {
    const { folder, logged } = pairFolder({ client: "hangs" });
    const running = battleship(["run", folder, "--timeout", 60], { env: { ...process.env, TMPDIR: scratch() } });
    const alive = () => [...logged("server"), ...logged("client")].filter(isRunning).length;
    await expect.poll(alive, { timeout: 30_000 }).toBe(2);
    await running.stop("SIGKILL");
    await expect.poll(alive, { timeout: 10_000 }).toBe(0);
  });
});
