import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { accept, type Result, refuse } from "@battleship/core";
import { isSameSecret, makeSecret } from "@battleship/hub";
import { ADMIN_TOKEN_FILE } from "./data-folder.ts";

export const TOKEN_IS_FIXED = refuse("conflict", "--admin-token fixes the token, so change it there and restart");

/** The operator's secret. */
export interface AdminToken {
  is(given: string): boolean;
  renew(): Promise<Result<string, "conflict">>;
}

/** The token or the entry code that a request comes with. */
export function bearerOf({ headers }: IncomingMessage): string | undefined {
  return /^Bearer +(.+)$/i.exec(headers.authorization ?? "")?.[1];
}

export function readTokenFile(dataFolder: string): string | undefined {
  const path = join(dataFolder, ADMIN_TOKEN_FILE);
  return (existsSync(path) && readFileSync(path, "utf8").trim()) || undefined;
}

/**
 * Replaces the file in one step. The library write-file-atomic would do that too, but it installs signal handlers, with
 * which a journal that reaches the file size limit (SIGXFSZ) would kill the process before it could say why.
 */
export function writeTokenFile(dataFolder: string, token: string): string {
  const path = join(dataFolder, ADMIN_TOKEN_FILE);
  writeFileSync(`${path}.${process.pid}`, `${token}\n`, { mode: 0o600, flush: true });
  renameSync(`${path}.${process.pid}`, path);
  return token;
}

/** The token that was given, or else one that is made on the first start and read back on later ones. */
export function keepTokenInFile(dataFolder: string, fixed: string | undefined): AdminToken {
  let token = fixed ?? readTokenFile(dataFolder) ?? writeTokenFile(dataFolder, makeSecret());
  return {
    is: (given) => isSameSecret(given, token),
    async renew() {
      if (fixed !== undefined) return TOKEN_IS_FIXED;
      token = writeTokenFile(dataFolder, makeSecret());
      return accept(token);
    },
  };
}
