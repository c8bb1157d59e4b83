import { type FollowOptions, followMatch, followRoom, getMatch, listMatches } from "@battleship/client";
import { asNews, type News, observeTcp, untilEnded, type Venue } from "@battleship/sessions";
import { BehaviorSubject, exhaustMap, filter, type Observable, switchMap, takeUntil, tap } from "rxjs";
import { interrupted } from "../exit.ts";
import { Screen } from "../terminal/screen.ts";
import { spectate } from "../terminal/spectate.ts";

interface WatchOptions extends Venue {
  readonly match?: string;
}

const WAITING = "Watching. Ctrl-C stops.";

export async function runWatch(options: WatchOptions): Promise<void> {
  const screen = new Screen();
  const stopped = interrupted();
  const watching = newsFor(options, screen).then((news) => {
    screen.status(WAITING);
    return spectate(screen, news.pipe(takeUntil(stopped)));
  });
  try {
    await Promise.race([watching, stopped]);
  } finally {
    screen.close();
  }
}

async function newsFor(options: WatchOptions, screen: Screen): Promise<Observable<News>> {
  const { tcp, gateway, match, room, name = "observer" } = options;
  if (tcp) return untilEnded(await observeTcp(tcp, { ...options, name, onNotice: (text) => screen.log(text) }));
  // Following a feed retries for ever, so a plain request first checks that the gateway is there.
  await (match ? getMatch(gateway, match) : listMatches(gateway, { room, limit: 1 }));
  const onStatus = (status: string): void =>
    screen.status(status === "live" ? WAITING : "The gateway is gone. Reconnecting…");
  if (match) return newsOfMatch(gateway, match, onStatus);

  // Shows one match at a time, from its start. When it ends, the next match in which anything happens is shown.
  let shown: string | undefined;
  return followRoom(gateway, { room, onStatus }).pipe(
    filter((event) => event.match !== shown && event.type !== "chat"),
    exhaustMap((event) => {
      shown = event.match;
      return untilEnded(newsOfMatch(gateway, shown));
    }),
  );
}

/** Starts over when the operator removes a name or a chat line, so that the text does not stay on the screen. */
function newsOfMatch(gateway: URL, match: string, onStatus?: FollowOptions["onStatus"]): Observable<News> {
  const readings = new BehaviorSubject(match);
  const options = { onStatus, onRedacted: () => readings.next(match) };
  return readings.pipe(
    switchMap(() => asNews(followMatch(gateway, match, options)).pipe(tap({ complete: () => readings.complete() }))),
  );
}
