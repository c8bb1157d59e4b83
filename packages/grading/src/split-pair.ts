// Some students keep their server and their client in a folder each, while the checker runs a pair from one folder.
import { cpSync } from "node:fs";
import { Scratch, sourcesIn, usualCommand } from "@battleship/programs";

export interface Halves {
  readonly server: string;
  readonly client: string;
}

/** The two folders, if one has only a server and the other only a client. */
export function halvesAmong(folders: readonly string[]): Halves | undefined {
  const has = (folder: string, side: keyof Halves): boolean => {
    const command = usualCommand(folder, side);
    return !command.ok || command.value !== undefined;
  };
  const server = folders.find((folder) => has(folder, "server") && !has(folder, "client"));
  const client = folders.find((folder) => has(folder, "client") && !has(folder, "server"));
  return folders.length === 2 && server && client ? { server, client } : undefined;
}

/** A source file that both folders have with different contents. One folder could hold only one of the two. */
export function clashIn({ server, client }: Halves): string | undefined {
  const servers = sourcesIn(server);
  return [...sourcesIn(client)].find(([path, text]) => (servers.get(path) ?? text) !== text)?.[0];
}

/** Copies both folders into one. Where both have a file of the same name, such as a board, the server's is kept. */
export async function joinHalves({ server, client }: Halves): Promise<Scratch> {
  const clientCopy = new Scratch(client, "whole");
  try {
    const joined = new Scratch(server, "whole");
    cpSync(clientCopy.folder, joined.folder, { recursive: true, force: false });
    return joined;
  } finally {
    await clientCopy.close();
  }
}
