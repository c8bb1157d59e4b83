import type { Logger } from "pino";
import { type Gateway, serve } from "./gateway.ts";
import type { Settings } from "./settings.ts";
import { openDataFolder } from "./storage.ts";

/** Starts a gateway on its own data folder, or as one of several on a database. Its errors say what to do. */
export async function startGateway(settings: Settings, log: Logger): Promise<Gateway> {
  if (!settings.site) return serve(settings, openDataFolder(settings), log);
  // A single gateway does not wait for PostgreSQL's driver to load.
  const { joinSite } = await import("./cluster/rejoining.ts");
  return joinSite(settings, settings.site, log);
}
