import { expect, test } from "vitest";
import { clientsFor, scratch } from "../../gateway/test/rig.ts";
import { BATTLESHIP, need, start } from "./run.ts";

/** Python's standard library can give a command a real terminal, and Node's cannot. */
function inTerminal(args, env = {}) {
  const spawnInPty = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
  const options = { env: { PATH: process.env.PATH, TERM: "xterm-256color", ...env } };
  return start(need("Python 3", "python3"), ["-c", spawnInPty, process.execPath, BATTLESHIP, ...args], options);
}

async function gatewayInTerminal() {
  const running = inTerminal(["gateway", "--tcp-port", 0, "--http-port", 0, "--data", scratch()]);
  const [, tcpPort, httpPort] = await running.says(/ready.*"tcpPort":(\d+),"httpPort":(\d+)/);
  return { ...running, ...clientsFor({ tcpPort, httpPort }) };
}

test("on a terminal the log is readable, names are harmless, and Ctrl-C stops the gateway", async () => {
  const gateway = await gatewayInTerminal();
  await gateway.seat({ name: "\u001b[2J\u009b2J", vs: "hunt" });
  await gateway.says(/INFO.*match started/);
  gateway.child.stdin.write("\u0003");
  const { code, stdout } = await gateway.done;
  expect(code).toBe(0);
  for (const unwanted of ['"level"', "\u001b[2J", "\u009b"]) expect(stdout).not.toContain(unwanted);
});

test.each([
  [{}, true],
  [{ NO_COLOR: "1" }, false],
])("play goes through a whole match in a terminal (%j)", async (env, hasColour) => {
  const { url, http } = await gatewayInTerminal();
  const player = inTerminal(["play", "--gateway", url, "--vs", "density"], env);
  await player.says(/Enter starts/);
  player.child.stdin.write("\r");
  for (let shot = 0; ; shot++) {
    const lastShot =
      shot === 0
        ? "You are player 1"
        : `You fire at ${(shot - 1) % 10} ${Math.floor((shot - 1) / 10)}[^>]*density fires`;
    const [, ending] = await player.says(new RegExp(`${lastShot}[^>]*Your turn|You (win|lose)`));
    if (ending) break;
    player.child.stdin.write(`${shot % 10} ${Math.floor(shot / 10)}\r`);
  }
  const { code, stdout } = await player.done;
  expect([code, stdout.includes("\u001b[36m"), stdout.includes("You left")]).toEqual([0, hasColour, false]);
  expect((await http.get("/api/matches")).body.matches).toMatchObject([{ reason: "sunk" }]);
});
