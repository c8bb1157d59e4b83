// Runs the built command inside the test's own process, which costs a small part of starting Node again.
// Use `battleship` from run.ts instead where the process is the subject: signals, its folder, what it leaves behind.
import { AsyncLocalStorage } from "node:async_hooks";
import { EventEmitter } from "node:events";
import { createRequire } from "node:module";
import { PassThrough } from "node:stream";
import { messageOf } from "@battleship/core";
import { onTestFinished } from "vitest";
import { exitCodeOf } from "../src/exit.ts";
import { warn } from "../src/terminal/text.ts";
import { BATTLESHIP, follow } from "./run.ts";

const STREAMS = ["stdin", "stdout", "stderr"];
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"];

/** Several commands may run at once, and each sees its own three streams on `process`. */
const running = new AsyncLocalStorage();
let isRedirected = false;

function redirectUntilTestEnds() {
  if (isRedirected) return;
  isRedirected = true;
  const streams = STREAMS.map((name) => [name, Object.getOwnPropertyDescriptor(process, name)]);
  const listeners = new Set(SIGNALS.flatMap((signal) => process.listeners(signal)));
  const mostListeners = process.getMaxListeners();
  process.setMaxListeners(0);
  for (const [name, real] of streams) {
    const get = () => running.getStore()?.[name] ?? real.value ?? real.get.call(process);
    Object.defineProperty(process, name, { configurable: true, get });
  }
  onTestFinished(() => {
    for (const [name, real] of streams) Object.defineProperty(process, name, real);
    for (const signal of SIGNALS)
      for (const listener of process.listeners(signal)) if (!listeners.has(listener)) process.off(signal, listener);
    process.setMaxListeners(mostListeners);
    running.disable();
    isRedirected = false;
  });
}

const withSubcommands = (command) => [command, ...command.commands.flatMap(withSubcommands)];

async function exitCodeOfRunning(args) {
  const program = createRequire(BATTLESHIP)("./program.cjs").makeProgram();
  for (const command of withSubcommands(program)) command.exitOverride();
  try {
    await program.parseAsync(args.map(String), { from: "user" });
    return process.exitCode ?? 0;
  } catch (error) {
    if (error.code?.startsWith("commander.")) return error.exitCode;
    warn(messageOf(error));
    return exitCodeOf(error);
  } finally {
    process.exitCode = undefined;
  }
}

/** Like `battleship`, but paths must be absolute. `stop` closes its output, which stops a command as Ctrl-C does. */
export function inProcess(args) {
  redirectUntilTestEnds();
  const child = Object.assign(new EventEmitter(), {
    ...Object.fromEntries(STREAMS.map((name) => [name, new PassThrough().on("error", () => {})])),
    kill: () => child.stdout.emit("error", new Error("closed")),
  });
  const followed = follow(child);
  void running.run(child, exitCodeOfRunning, args).then((code) => setImmediate(() => child.emit("close", code)));
  return followed;
}
