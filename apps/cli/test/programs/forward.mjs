// Passes a loopback port on to a Unix socket, and meanwhile runs a command. Usage: forward.mjs PORT SOCKET COMMAND...
import { spawn } from "node:child_process";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";

const [port, path, command, ...args] = process.argv.slice(2);
createServer((socket) => pipeline(socket, connect(path), socket, () => {})).listen(port, "127.0.0.1", () =>
  spawn(command, args, { stdio: "inherit" }).on("exit", (code) => process.exit(code ?? 1)),
);
