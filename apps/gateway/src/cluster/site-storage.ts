import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { InnerPort, Peers, ShardKeeper } from "@battleship/cluster";
import { accept, messageOf } from "@battleship/core";
import { type HubControl, hashSecret, isSameSecret, makeSecret } from "@battleship/hub";
import type { Endpoint } from "@battleship/sockets";
import { JOURNAL_FILE } from "@battleship/store";
import { type Database, Membership, Superseded } from "@battleship/store/postgres";
import { distinctUntilChanged, map, startWith } from "rxjs";
import { readTokenFile, TOKEN_IS_FIXED, writeTokenFile } from "../admin-token.ts";
import { listeningAddress } from "../network.ts";
import type { Settings } from "../settings.ts";
import type { GatewayStorage } from "../storage.ts";
import { makeSharing, type Sharing } from "./sharing.ts";
import { sharedSettingsOf } from "./warnings.ts";
import { watchDatabase } from "./watch-database.ts";

/** Joins the site whose journal is in this database. */
export async function openSite(database: Database, advertised: Endpoint, settings: Settings): Promise<GatewayStorage> {
  const innerPort = new InnerPort();
  const port = await innerPort.listen({ ...advertised, host: await listeningAddress(advertised.host, "--advertise") });
  const membership = await Membership.join(
    database,
    { ...advertised, port },
    settings.adminToken,
    sharedSettingsOf(settings),
  ).catch((error) => {
    innerPort.close();
    throw error;
  });
  const { session, journal } = membership;
  let joined: { keeper: ShardKeeper; peers: Peers; stopWatching(): void } | undefined;

  async function share(control: HubControl): Promise<Sharing> {
    const keeper = await ShardKeeper.open(membership, control);
    const peers = new Peers({ id: session.id, host: advertised.host, port }, innerPort, keeper, control);
    joined = { keeper, peers, stopWatching: watchDatabase({ membership, keeper, peers, control }) };
    const tokens = keeper.surveys.pipe(
      startWith(undefined),
      map(() => keeper.overview.survey.token),
      distinctUntilChanged(),
    );
    tokens.subscribe((token) => token && copyToken(settings.data, token, control));
    return makeSharing({ membership, keeper, peers, control, innerPort });
  }

  async function renew(): ReturnType<GatewayStorage["adminToken"]["renew"]> {
    await joined?.keeper.refresh();
    const members = [...(joined?.keeper.overview.members.values() ?? [])];
    if (members.some(({ fixesToken, isLive }) => fixesToken && isLive)) return TOKEN_IS_FIXED;
    const token = makeSecret();
    await membership.setToken(token);
    // Have every gateway read the new token now, so that it works everywhere by the time the operator has it.
    await Promise.all(members.map((member) => joined?.peers.ask(member, true)));
    return accept(token);
  }

  return {
    journal,
    adminToken: {
      is: (given) => isSameSecret(hashSecret(given), joined?.keeper.overview.survey.tokenHash ?? ""),
      renew,
    },
    share,
    explain: (error) => (error instanceof Superseded ? error : database.explain(error)),
    tidy: () => membership.release([...session.held.keys()]),
    close() {
      joined?.stopWatching();
      innerPort.close();
      membership.close();
    },
  };
}

/** `admin` and `tournament` look for the token in the data folder, so each gateway keeps a copy of the site's there. */
function copyToken(dataFolder: string, token: string, { hub }: HubControl): void {
  try {
    if (existsSync(join(dataFolder, JOURNAL_FILE)) && readTokenFile(dataFolder) !== token) {
      throw new Error(
        "it is a single gateway's folder, whose history this site does not have. `battleship migrate` copies that",
      );
    }
    mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
    writeTokenFile(dataFolder, token);
  } catch (error) {
    hub.log.warn(
      `the admin token cannot be put in ${dataFolder}: ${messageOf(error)}. Choose another folder with --data`,
    );
  }
}
