import { followMatch, followRoom, getMatch, listMatches } from "@battleship/client";
import { exhaustMap, filter, type Observable } from "rxjs";
import { interrupted } from "../exit.ts";
import { asNews } from "../sessions/http.ts";
import { type News, untilEnded, type Venue } from "../sessions/session.ts";
import { observeTcp } from "../sessions/tcp.ts";
import { Screen } from "../terminal/screen.ts";
import { spectate } from "../terminal/spectate.ts";

interface WatchOptions extends Venue {
  readonly match?: string;
}

const WAITING = "Watching. Ctrl-C stops.";

export async function runWatch(options: WatchOptions): Promise<void> {
  const screen = new Screen();
  const news = await newsFor(options, screen);
  screen.status(WAITING);
  try {
    await Promise.race([spectate(screen, news), interrupted()]);
  } finally {
    screen.close();
  }
}

async function newsFor(options: WatchOptions, screen: Screen): Promise<Observable<News>> {
  const { tcp, gateway, match, room, name = "observer" } = options;
  if (tcp) return untilEnded(await observeTcp(tcp, { ...options, name }));
  // The feed would wait for ever for a gateway that is not there, so the first contact is a plain request.
  await (match ? getMatch(gateway, match) : listMatches(gateway, { room, limit: 1 }));
  const onStatus = (status: string): void =>
    screen.status(status === "live" ? WAITING : "The gateway is gone. Reconnecting…");
  if (match) return asNews(followMatch(gateway, match, { onStatus }));

  // One match at a time, from its start. When it ends, the next to stir takes its place.
  let shown: string | undefined;
  return followRoom(gateway, { room, onStatus }).pipe(
    filter((event) => event.match !== shown && event.type !== "chat"),
    exhaustMap((event) => {
      shown = event.match;
      return untilEnded(asNews(followMatch(gateway, shown)));
    }),
  );
}
