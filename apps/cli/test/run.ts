// Runs the built command, and other programs, as real processes.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { clientsFor, scratch } from "../../gateway/test/rig.ts";

export const BATTLESHIP = fileURLToPath(new URL("../../../dist/battleship.cjs", import.meta.url));
export const program = (name) => fileURLToPath(new URL(`programs/${name}`, import.meta.url));

export const IS_WINDOWS = process.platform === "win32";

export const start = (command, args, options = {}) => follow(spawn(command, args.map(String), options));

export function follow(child) {
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
      child.emit("output");
    });
  }
  const done = once(child, "close").then(([code]) => ({ code, ...output }));
  function stop(signal = "SIGKILL") {
    if (child.connected && signal !== "SIGKILL") child.send(signal);
    else child.kill(signal);
    return done;
  }
  onTestFinished(() => stop().then(() => {}));

  /** Waits until the output matches, and fails with that output if the process ends first. */
  async function says(pattern) {
    for (
      let isOver = false;
      ;
      isOver = await Promise.race([once(child, "output").then(() => false), done.then(() => true)])
    ) {
      const found = pattern.exec(output.stdout + output.stderr);
      if (found) return found;
      if (isOver) throw new Error(`it ended without saying ${pattern}:\n${output.stdout}${output.stderr}`);
    }
  }
  return { child, done, stop, says, output };
}

/** On Windows, `stop` sends its signal as a message, because there any signal from another process kills at once. */
export function battleship(args, options = {}) {
  if (!IS_WINDOWS) return start(process.execPath, [BATTLESHIP, ...args], options);
  const stdio = [...(options.stdio ?? ["pipe", "pipe", "pipe"]), "ipc"];
  return start(process.execPath, ["--require", program("signals.cjs"), BATTLESHIP, ...args], { ...options, stdio });
}

export async function whenReady(running) {
  const ports = JSON.parse((await running.says(/^.*"msg":"ready".*$/m))[0]);
  return { ...running, ...clientsFor(ports), tcpPort: ports.tcpPort, httpPort: ports.httpPort };
}

export async function gatewayProcess({ data = scratch(), tcpPort = 0, httpPort = 0, flags = [] } = {}) {
  const running = await whenReady(
    battleship(["gateway", "--data", data, "--tcp-port", tcpPort, "--http-port", httpPort, ...flags]),
  );
  const again = () => gatewayProcess({ data, flags, tcpPort: running.tcpPort, httpPort: running.httpPort });
  return { ...running, data, again };
}

/** Gives the first of these commands that runs, or fails the test with what to install. */
export function need(what, ...commands) {
  const found = commands.find((command) => command && !spawnSync(command, ["--version"]).error);
  if (!found)
    throw new Error(`The system tests need ${what}, and none of these runs: ${commands.filter(Boolean).join(", ")}`);
  return found;
}
