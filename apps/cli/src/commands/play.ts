import { listMatches } from "@battleship/client";
import { type Cell, checkTarget, type Fleet, type MatchView, messageOf, type Player, targetOf } from "@battleship/core";
import { interrupted } from "../exit.ts";
import { openSession } from "../sessions/open.ts";
import { type News, type Session, untilEnded, type Venue } from "../sessions/session.ts";
import { drawMatch } from "../terminal/boards.ts";
import { placeFleet } from "../terminal/placing.ts";
import { Screen } from "../terminal/screen.ts";
import { tellChat, tellEvent } from "../terminal/story.ts";

const HELP = '"5 7" fires at x 5, y 7 · "say TEXT" chats · "quit" resigns';

export async function runPlay(options: Venue, hasAddress: boolean): Promise<void> {
  const venue = { ...options, name: options.name ?? "terminal player" };
  const isRunning = (): Promise<boolean> => listMatches(venue.gateway, { limit: 1 }).then(Boolean, () => false);
  if (hasAddress || (await isRunning())) return playAt(venue);
  const heading = `No gateway is running at ${venue.gateway.host}, so this match is against a bot.`;
  const { withLocalGateway } = await import("../local-gateway.ts");
  return withLocalGateway((_, gateway) => playAt({ ...venue, gateway, vs: venue.vs ?? "hunt" }, heading));
}

async function playAt(venue: Venue, heading?: string): Promise<void> {
  const session = await openSession(venue);
  const screen = new Screen();
  if (heading) screen.heading(heading);
  const lines = screen.listen()[Symbol.asyncIterator]();
  const playing = placeFleet(screen, lines, session.rules).then(
    (fleet) => fleet && battle(session, screen, lines, fleet),
  );
  try {
    await Promise.race([playing, interrupted()]);
  } finally {
    screen.close();
    await session.close();
  }
}

/** Resolves when the match is over or the player has quit. */
function battle(session: Session, screen: Screen, lines: AsyncIterableIterator<string>, fleet: Fleet): Promise<void> {
  /** Present while it is this player's turn and they have not fired. */
  let turn: { view: MatchView; me: Player } | undefined;
  let onTurn = (): void => {};
  let isOver = false;

  function hear(news: News): void {
    if (news.type === "lobby") {
      screen.log(tellChat(news.line));
      return;
    }
    const { view, me = 1 } = news;
    const isMine = news.type === "turn" && view.turn === me;
    isOver = news.type === "event" && news.event.type === "ended";
    screen.show(() => drawMatch(view, { player: me, fleet }), isMine || isOver);
    if (news.type === "event") screen.log(tellEvent(news.event, view, me));
    else screen.status(isMine ? `Your turn. ${HELP}` : `Your opponent's turn. ${HELP}`, isMine);
    if (!isMine) return;
    turn = { view, me };
    onTurn();
  }

  async function awaitTurn(): Promise<void> {
    if (turn) return;
    await new Promise<void>((resolve) => {
      onTurn = resolve;
    });
  }

  async function fire(cell: Cell): Promise<void> {
    // A script's shots wait for their turns. A person is told, and so can go on chatting.
    if (!process.stdin.isTTY) await awaitTurn();
    const refusal = turn ? checkTarget(targetOf(turn.view, turn.me), cell)?.message : "it is not your turn";
    if (refusal) return screen.log(`Not fired: ${refusal}.`);
    turn = undefined;
    session.fire(cell).catch((error) => screen.log(`Not fired: ${messageOf(error)}`));
  }

  async function obey(): Promise<void> {
    for await (const line of lines) {
      const [, x, y] = /^\s*(?:x=)?(-?\d+)(?:[\s,]+|&y=)(-?\d+)\s*$/.exec(line) ?? [];
      const [, text] = /^\s*\/?say\s(.*)/is.exec(line) ?? [];
      if (x) await fire({ row: Number(y), col: Number(x) });
      else if (text) await session.say(text).catch((error) => screen.log(`Not said: ${messageOf(error)}`));
      else if (/^\s*\/?(q|quit|resign)\s*$/i.test(line)) return;
      else if (line.trim()) screen.log(HELP);
    }
    // A script's last shot may be the winning one.
    if (!process.stdin.isTTY) await awaitTurn();
  }

  screen.status("Waiting for an opponent. Ctrl-C leaves.");
  const news = untilEnded(session.play(fleet));
  const heard = news.forEach(hear).then(() => (isOver ? undefined : screen.log("The server closed the connection.")));
  return Promise.race([heard, obey().then(() => (isOver ? undefined : screen.log("You left the match.")))]);
}
