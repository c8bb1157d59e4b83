import { subscribe } from "node:diagnostics_channel";
import type { IncomingMessage } from "node:http";
import { STRATEGIES } from "@battleship/bots";
import { followRoom } from "@battleship/client";
import { seededRandom } from "@battleship/core";
import { asNews, openSession, untilEnded } from "@battleship/sessions";
import { DEFAULT_PASSWORD } from "@battleship/tcp/defaults";
import { interrupted } from "../exit.ts";
import { withLocalGateway } from "../local-gateway.ts";
import { playByStrategy } from "../strategy.ts";
import { Screen } from "../terminal/screen.ts";
import { spectate } from "../terminal/spectate.ts";

export function runDemo({ pace, seed = Date.now() }: { readonly pace: number; readonly seed?: number }): Promise<void> {
  const stopped = interrupted();
  return withLocalGateway(async ({ tcpPort }, gateway) => {
    const screen = new Screen();
    const isWatched = noteAudience();
    screen.heading(`Also in a browser: ${gateway.href}#/follow`);
    const venue = { gateway, password: DEFAULT_PASSWORD };
    const overTcp = await openSession({ ...venue, name: "TCP bot", tcp: { host: gateway.hostname, port: tcpPort } });
    const overHttp = await openSession({ ...venue, name: "HTTP bot" });

    const match = new Promise((resolve, reject) => {
      // The bots start only once the spectator is there, or a quick match could be over unseen.
      const onStatus = (status: string): void => {
        if (status !== "live") return;
        const bots = [overTcp, overHttp].map((bot, index) =>
          playByStrategy(bot, STRATEGIES.density, seededRandom(seed + index), { paceMs: pace }),
        );
        Promise.all(bots).catch(reject);
      };
      spectate(screen, untilEnded(asNews(followRoom(gateway, { onStatus })))).then(resolve, reject);
    });
    const hasEnded = await Promise.race([match.then(() => true), stopped]);
    if (hasEnded && isWatched()) {
      screen.status(`The replay is at ${gateway.href} until you press Ctrl-C.`);
      await stopped;
    }
    screen.close();
  });
}

/** Tells whether anyone is at a terminal or has opened the page. With nobody there, a script is waiting for the end. */
function noteAudience(): () => boolean {
  let isWatched = Boolean(process.stdout.isTTY);
  subscribe("http.server.request.start", (message) => {
    isWatched ||= (message as { request: IncomingMessage }).request.url === "/page.js";
  });
  return () => isWatched;
}
