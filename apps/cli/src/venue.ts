import { listMatches } from "@battleship/client";
import type { Venue } from "@battleship/sessions";
import { interrupted } from "./exit.ts";

/** Does the work at the venue. If none was named and no gateway is running, it starts a private one with a bot. */
export async function withVenue(
  venue: Venue,
  hasAddress: boolean,
  announce: (line: string) => void,
  work: (venue: Venue) => Promise<void>,
): Promise<void> {
  if (hasAddress) return work(venue);
  let isStopped = false;
  const stopped = interrupted().then(() => {
    isStopped = true;
  });
  const isRunning = await Promise.race([listMatches(venue.gateway, { limit: 1 }).then(Boolean, () => false), stopped]);
  if (isStopped) return;
  if (isRunning) return work(venue);
  announce(`No gateway is running at ${venue.gateway.host}, so you play against a bot.`);
  const { withLocalGateway } = await import("./local-gateway.ts");
  return withLocalGateway(async (_, gateway) =>
    isStopped ? undefined : work({ ...venue, gateway, vs: venue.vs ?? "hunt" }),
  );
}
