import { join } from "node:path";
import { type Admin, openAdmin } from "@battleship/client";
import { readText } from "@battleship/files";
import { ADMIN_TOKEN_FILE, DEFAULT_DATA_FOLDER } from "@battleship/gateway/data-folder";
import { hostOf } from "@battleship/sessions";
import { isLoopback } from "@battleship/sockets";
import { Refused } from "./exit.ts";

export interface AdminOptions {
  readonly gateway: URL;
  readonly adminToken?: string;
  readonly data?: string;
  readonly json?: boolean;
}

const HOW = "Give --admin-token, set BATTLESHIP_ADMIN_TOKEN, or name the gateway's folder with --data.";

export function adminFor(options: AdminOptions): Admin {
  return openAdmin(options.gateway, options.adminToken ?? readToken(options));
}

function readToken({ gateway, data }: AdminOptions): string {
  // A token found in the default folder belongs to this machine's gateway, so it is never sent to another host.
  const isHere = gateway.hostname === "localhost" || isLoopback(hostOf(gateway));
  if (data === undefined && !isHere) throw new Refused(`this needs the admin token of ${gateway.host}. ${HOW}`);
  const path = join(data ?? DEFAULT_DATA_FOLDER, ADMIN_TOKEN_FILE);
  const token = readText(path);
  if (token.ok) return token.value.trim();
  throw new Refused(`this needs the admin token, and ${path} cannot be read: ${token.message}. ${HOW}`);
}
