import { existsSync, readFileSync, writeFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { isSameSecret, makeSecret } from "@battleship/hub";

export const ADMIN_TOKEN_FILE = "admin-token";

/** Made on the first start, and read back on later ones. */
export function keptAdminToken(dataFolder: string): string {
  const path = join(dataFolder, ADMIN_TOKEN_FILE);
  const kept = existsSync(path) ? readFileSync(path, "utf8").trim() : "";
  if (kept) return kept;
  const token = makeSecret();
  writeFileSync(path, `${token}\n`, { mode: 0o600, flush: true });
  return token;
}

export function carriesToken({ headers }: IncomingMessage, token: string): boolean {
  const given = /^Bearer +(.+)$/i.exec(headers.authorization ?? "")?.[1];
  return given !== undefined && isSameSecret(given, token);
}
