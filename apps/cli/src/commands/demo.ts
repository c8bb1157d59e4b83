import { subscribe } from "node:diagnostics_channel";
import type { IncomingMessage } from "node:http";
import { showMatch } from "../demo/match.ts";
import { showTournament } from "../demo/tournament.ts";
import { interrupted } from "../exit.ts";
import { withLocalGateway } from "../local-gateway.ts";
import { Screen } from "../terminal/screen.ts";

interface DemoOptions {
  readonly tournament?: boolean;
  readonly pace?: number;
  readonly seed?: number;
}

/** A tournament has eleven matches for each entrant to get through, so its shots come faster. */
const PACE_MS = { match: 350, tournament: 70 };

export function runDemo({ tournament, pace, seed = Date.now() }: DemoOptions): Promise<void> {
  const stop = new AbortController();
  const stopped = interrupted().then(() => stop.abort());
  return withLocalGateway(async (gateway, url) => {
    const screen = new Screen();
    const isWatched = noteAudience();
    const paceMs = pace ?? (tournament ? PACE_MS.tournament : PACE_MS.match);
    const show = (tournament ? showTournament : showMatch)({
      gateway,
      url,
      screen,
      paceMs,
      seed,
      stopped: stop.signal,
    });
    const hasEnded = await Promise.race([show.then(() => true), stopped]);
    if (hasEnded && isWatched()) {
      screen.status("The page stays up, with the replays, until you press Ctrl-C.");
      await stopped;
    }
    screen.close();
  });
}

/** Tells whether anyone is at a terminal or has opened the page. If not, a script has run the demo, and it must exit. */
function noteAudience(): () => boolean {
  let isWatched = Boolean(process.stdout.isTTY);
  subscribe("http.server.request.start", (message) => {
    isWatched ||= (message as { request: IncomingMessage }).request.url === "/page.js";
  });
  return () => isWatched;
}
