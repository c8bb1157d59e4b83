import { STRATEGIES } from "@battleship/bots";
import { followRoom } from "@battleship/client";
import { seededRandom } from "@battleship/core";
import { asNews, openSession, untilEnded } from "@battleship/sessions";
import { playByStrategy } from "../strategy.ts";
import { spectate } from "../terminal/spectate.ts";
import { type Stage, venueOver } from "./stage.ts";

/** A TCP bot against an HTTP bot. */
export async function showMatch(stage: Stage): Promise<void> {
  const { url, screen, paceMs, seed } = stage;
  screen.heading(`Also in a browser: ${url.href}#/follow`);
  const sessions = [
    await openSession({ ...venueOver("TCP", stage), name: "TCP bot" }),
    await openSession({ ...venueOver("HTTP", stage), name: "HTTP bot" }),
  ];
  await new Promise((resolve, reject) => {
    // The bots start only once the spectator is there, or a quick match could be over unseen.
    const onStatus = (status: string): void => {
      if (status !== "live") return;
      const bots = sessions.map((bot, index) =>
        playByStrategy(bot, STRATEGIES.density, seededRandom(seed + index), { paceMs }),
      );
      Promise.all(bots).catch(reject);
    };
    spectate(screen, untilEnded(asNews(followRoom(url, { onStatus })))).then(resolve, reject);
  });
}
