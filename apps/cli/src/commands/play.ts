import { type Cell, checkTarget, type Fleet, type MatchView, messageOf, type Player, targetOf } from "@battleship/core";
import { isEnding, type News, type Played, type Session, untilEnded, type Venue } from "@battleship/sessions";
import { type Game, playSeries } from "../series.ts";
import { drawMatch } from "../terminal/boards.ts";
import { placeFleet } from "../terminal/placing.ts";
import { Screen } from "../terminal/screen.ts";
import { tellChat, tellEvent } from "../terminal/story.ts";
import { parseTyped, TYPING_HELP } from "../terminal/typed.ts";
import { TypedLines } from "../terminal/typed-lines.ts";
import { withVenue } from "../venue.ts";
import { type OpenSession, withSessions } from "../with-sessions.ts";

export function runPlay(options: Venue & { readonly games?: number }, hasAddress: boolean): Promise<void> {
  const screen = new Screen();
  const tell = (line: string): void => screen.log(line);
  const wanted = { ...options, name: options.name ?? "terminal player", onNotice: tell };
  let typing: TypedLines | undefined;

  async function playOne(open: OpenSession, { venue, label }: Game): Promise<Played | undefined> {
    if (venue.entry !== undefined) screen.heading(label);
    const session = await open(venue);
    typing ??= new TypedLines(screen.listen());
    const fleet = session.heldFleet ?? (await placeFleet(screen, typing, session.rules));
    return fleet && battle(session, screen, typing, fleet).finally(() => session.close());
  }

  const playAll = (venue: Venue): Promise<void> =>
    withSessions((open, stopped) =>
      playSeries({ venue, games: options.games ?? 1, stopped, tell, play: (game) => playOne(open, game) }),
    ).finally(() => screen.close());
  return withVenue(wanted, hasAddress, (line) => screen.heading(line), playAll);
}

/** Gives how the match went, or nothing if the player has quit. */
function battle(session: Session, screen: Screen, lines: TypedLines, fleet: Fleet): Promise<Played | undefined> {
  let played: Played = {};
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
    played = { view, me };
    isOver = isEnding(news);
    screen.show(() => drawMatch(view, { player: me, fleet }), isMine || isOver);
    if (news.type === "event") screen.log(tellEvent(news.event, view, me));
    else screen.status(isMine ? `Your turn. ${TYPING_HELP}` : `Your opponent's turn. ${TYPING_HELP}`, isMine);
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
    // Piped shots wait for their turns. A person who fires too early is told so at once, and can go on chatting.
    if (!process.stdin.isTTY) await awaitTurn();
    const refusal = turn ? checkTarget(targetOf(turn.view, turn.me), cell)?.message : "it is not your turn";
    if (refusal) return screen.log(`Not fired: ${refusal}.`);
    turn = undefined;
    session.fire(cell).then(
      (fired) => fired.ok || fired.code === "ended" || screen.log(`Not fired: ${fired.message}.`),
      (error) => screen.log(`Not fired: ${messageOf(error)}`),
    );
  }

  async function obey(): Promise<void> {
    for (let line = await lines.next(); line !== undefined; line = await lines.next()) {
      const typed = parseTyped(line);
      if (typed.kind === "quit") return;
      if (typed.kind === "fire") await fire(typed.cell);
      else if (typed.kind === "say")
        await session.say(typed.text).catch((error) => screen.log(`Not said: ${messageOf(error)}`));
      else if (line.trim()) screen.log(TYPING_HELP);
    }
    // The input has ended, but its last shot may be the winning one, so wait for the result before leaving.
    if (!process.stdin.isTTY) await awaitTurn();
  }

  screen.status("Waiting for an opponent. Ctrl-C leaves.");
  const news = untilEnded(session.play(fleet));
  const heard = news.forEach(hear).then(() => {
    if (!isOver) screen.log("The server closed the connection.");
    return played;
  });
  const left = obey().then(() => (isOver ? played : void screen.log("You left the match.")));
  return Promise.race([heard, left]);
}
