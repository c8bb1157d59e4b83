import { basename } from "node:path";
import { accept, type Result, refuse } from "@battleship/core";
import { type Description, findPrograms, openProject, type Project, quote } from "@battleship/programs";
import type { CheckOptions } from "./options.ts";

/** The field of a description that holds each kind's command. */
const COMMAND_OF = {
  "http-server": "server",
  "tcp-server": "tcpServer",
  "http-client": "client",
  "tcp-client": "tcpClient",
} as const;
export type Kind = keyof typeof COMMAND_OF;

/** Prepares the programs of the current folder. `run` is the user's own command; without it, one is found and built. */
export async function openOwnFolder(
  kind: Kind,
  run: string | undefined,
  options: CheckOptions,
): Promise<Result<Project>> {
  const settings = { timeoutMs: options.timeoutMs, startMs: options.waitMs, mayChoosePort: true };
  const board = options.board ? { board: basename(options.board) } : {};
  const found = findPrograms(".", {});
  if (run !== undefined) {
    // The pair's other program is found too, since its requests or replies may show what the tested one expects.
    const described = { ...(found.ok && found.value), ...board, ...describeRun(kind, run, options) };
    return accept({ ...described, ...settings, folder: ".", close: async () => {} });
  }
  const mend = `give ${kind.endsWith("server") ? "a running server's HOST:PORT" : "a PORT on which to await the client"}, or its command with --run`;
  if (!found.ok && found.code !== "no-programs") return refuse(found.code, `${found.message}; or ${mend}`);
  if (!found.ok || !found.value[COMMAND_OF[kind]]) {
    const example = kind.startsWith("http") ? `, such as a ${COMMAND_OF[kind]}.py` : "";
    return refuse("no-programs", `this folder has no ${kind}${example}. Go to your program's folder, or ${mend}`);
  }
  const opened = await openProject(".", { ...found.value, ...board }, options.timeoutMs);
  return opened.ok ? accept({ ...opened.value, ...settings }) : opened;
}

function describeRun(kind: Kind, run: string, { address }: CheckOptions): Description {
  const port = address?.port || undefined;
  if (kind === "tcp-client") return { tcpClient: run, clientPort: port };
  if (kind === "http-client")
    return { client: /{\w+}/.test(run) ? run : `${run} {host} {port} {x} {y}`, ...(port && { clientPort: port }) };
  // With {port}, each start gets a new port. A server without SO_REUSEADDR cannot use the same one twice in a minute.
  const command = run.replaceAll("{host}", quote(address?.host ?? "localhost"));
  return { [COMMAND_OF[kind]]: command, serverPort: run.includes("{port}") ? undefined : port };
}
