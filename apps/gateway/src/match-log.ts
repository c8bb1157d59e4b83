import type { HubControl } from "@battleship/hub";

/** Logs the start and the end of each match. Everything between is logged only at debug level. */
export function logMatches({ commits, hub: { log } }: HubControl): void {
  const isDebug = log.isLevelEnabled("debug");
  commits.subscribe(({ batches }) => {
    for (const [table, batch] of batches) {
      for (const event of batch) {
        const { match } = event;
        if (event.type === "started")
          log.info({ match, players: event.players, addresses: table.addresses }, "match started");
        else if (event.type === "ended") log.info({ match, winner: event.winner, reason: event.reason }, "match ended");
        else if (isDebug && event.type !== "chat") log.debug(event, event.type);
      }
    }
  });
}
