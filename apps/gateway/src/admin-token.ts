import { existsSync, readFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { accept, type Result, refuse } from "@battleship/core";
import { isSameSecret, makeSecret } from "@battleship/hub";
import writeFileAtomic from "write-file-atomic";
import { ADMIN_TOKEN_FILE } from "./data-folder.ts";

/** The token or the entry code that a request comes with. */
export function bearerOf({ headers }: IncomingMessage): string | undefined {
  return /^Bearer +(.+)$/i.exec(headers.authorization ?? "")?.[1];
}

/** The operator's secret: the one that was given, or else one that is made on the first start and kept. */
export class AdminToken {
  /** A token that was given has no file. */
  readonly #path: string | undefined;
  #token: string;

  constructor(dataFolder: string, given: string | undefined) {
    const path = join(dataFolder, ADMIN_TOKEN_FILE);
    this.#path = given === undefined ? path : undefined;
    this.#token = given ?? (existsSync(path) ? readFileSync(path, "utf8").trim() : "");
    if (!this.#token) this.renew();
  }

  isIn(request: IncomingMessage): boolean {
    const given = bearerOf(request);
    return given !== undefined && isSameSecret(given, this.#token);
  }

  renew(): Result<string, "conflict"> {
    if (!this.#path) return refuse("conflict", "--admin-token fixes the token, so change it there and restart");
    const token = makeSecret();
    writeFileAtomic.sync(this.#path, `${token}\n`, { mode: 0o600 });
    this.#token = token;
    return accept(token);
  }
}
