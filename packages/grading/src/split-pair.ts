// Some students keep their server and their client in a folder each, while the checker runs a pair from one folder.
import { Scratch, usualCommand } from "@battleship/programs";
import { copyWithUtf8Names } from "./non-utf8-names.ts";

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

/** Copies both folders into one. Where both have a file of the same name, the server's is kept. */
export function joinHalves({ server, client }: Halves): Scratch {
  const scratch = new Scratch();
  for (const half of [client, server]) copyWithUtf8Names(Buffer.from(half), scratch.folder);
  return scratch;
}
