import { followMatch, followRoom, getMatch, listMatches } from "@battleship/client";
import { asNews, type News, observeTcp, untilEnded, type Venue } from "@battleship/sessions";
import { exhaustMap, filter, type Observable } from "rxjs";
import { interrupted } from "../exit.ts";
import { Screen } from "../terminal/screen.ts";
import { spectate } from "../terminal/spectate.ts";

interface WatchOptions extends Venue {
  readonly match?: string;
}

const WAITING = "Watching. Ctrl-C stops.";

export async function runWatch(options: WatchOptions): Promise<void> {
  const screen = new Screen();
  const watching = newsFor(options, screen).then((news) => {
    screen.status(WAITING);
    return spectate(screen, news);
  });
  try {
    await Promise.race([watching, interrupted()]);
  } finally {
    screen.close();
  }
}

async function newsFor(options: WatchOptions, screen: Screen): Promise<Observable<News>> {
  const { tcp, gateway, match, room, name = "observer" } = options;
  if (tcp) return untilEnded(await observeTcp(tcp, { ...options, name, onNotice: (text) => screen.log(text) }));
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
