import { createInterface } from "node:readline";
import { drawFleet } from "@battleship/boards";
import { readOwnBoard } from "@battleship/boards/files";
import { takeSeat } from "@battleship/client";
import { CLASSIC, type Fleet, messageOf, randomFleet } from "@battleship/core";
import { deliveryTo, describeTally, ShotCopies, within } from "@battleship/programs";
import {
  describeEnd,
  hostOf,
  isEnding,
  type News,
  type Played,
  playMatch,
  requireClassic,
  type Session,
  shotAtMe,
} from "@battleship/sessions";
import { JoinPort } from "@battleship/sessions/join-port";
import { orRefuse } from "../exit.ts";
import { checkJoinOptions, type JoinOptions, remoteBoardOf, wordingOf } from "../join-options.ts";
import { Score } from "../score.ts";
import { type Game, playSeries } from "../series.ts";
import { SeatStory } from "../terminal/seat-story.ts";
import { say, warn } from "../terminal/text.ts";
import { withSessions } from "../with-sessions.ts";

/** After the last match the port stays this long, for the last chat and for the shot that learns of the end. */
const LINGER_MS = 5000;

export async function runJoin(options: JoinOptions): Promise<void> {
  checkJoinOptions(options);
  const ownFleet = options.board === undefined ? undefined : orRefuse(readOwnBoard(options.board)).fleet;
  if (options.json) return printSeat(options, ownFleet);

  const { games, listen = { host: "127.0.0.1", port: 0 } } = options;
  const joinPort = new JoinPort(wordingOf(options), (error) => warn(messageOf(error)));
  const port = await joinPort.listen(listen);
  const host = ["0.0.0.0", "::"].includes(listen.host) ? "127.0.0.1" : listen.host;
  const copies = ownFleet && copiesFor(options, ownFleet);
  const score = new Score(options);
  let session: Session | undefined;
  let hasGreeted = false;
  let lastShot: Promise<void> | undefined;

  function greet(): void {
    hasGreeted = true;
    say(`Fire with your own client at host ${host}, port ${port}. For example: battleship client ${host} ${port} 5 7`);
    say("A line that you type here is chat. Ctrl-C resigns.");
    createInterface({ input: process.stdin })
      .on("error", () => {})
      .on("line", (line) => line.trim() && session?.say(line).catch((error) => warn(`not said: ${messageOf(error)}`)));
  }

  async function sumUp(played: Played, { label, number }: Game): Promise<void> {
    const line = score.add(played);
    if (games > 1) say(`${label}: ${line}`);
    else if (!played.view?.ended) say(describeEnd(played.view));
    if (number < games) return;
    if (games > 1) say(`${score.summary}.`);
    const told = lastShot && within(LINGER_MS, lastShot);
    if (copies) await within(LINGER_MS, copies.settled()).then(() => say(describeTally(copies.tally)));
    await told;
  }

  async function play(current: Session, game: Game, stopped: AbortSignal): Promise<Played> {
    requireClassic(current);
    const fleet = current.heldFleet ?? ownFleet ?? randomFleet(CLASSIC, Math.random);
    const story = new SeatStory();
    const isLast = game.number === games;
    let summing: Promise<void> | undefined;
    const onNews = (news: News): void => {
      joinPort.hear(news);
      story.tell(news);
      const shot = shotAtMe(news);
      if (shot && !current.heldFleet) copies?.add(shot);
      if (news.type === "event" && isEnding(news) && !stopped.aborted) summing = sumUp(news, game);
    };
    const playing = playMatch(current, { fleet, onNews, lingerMs: isLast ? LINGER_MS : 0 });
    joinPort.admit(current);
    if (isLast) lastShot = joinPort.lastGame();
    const seated = current.seated().then((url) => {
      if (!hasGreeted) greet();
      story.begin(url, fleet);
    });
    const [played] = await Promise.all([playing, seated]).catch((error) => {
      joinPort.forget(current);
      throw error;
    });
    if (!stopped.aborted) await (summing ?? sumUp(played, game));
    return played;
  }

  await withSessions(async (open, stopped) => {
    const playNext = async (game: Game): Promise<Played> => {
      session = await open(game.venue, remoteBoardOf(options));
      return play(session, game, stopped);
    };
    await playSeries({ venue: { ...options, onNotice: say }, games, stopped, tell: say, play: playNext });
    // An entrant does not know in advance which match is its last, so the port is told of that only now.
    if (!lastShot) await within(LINGER_MS, joinPort.lastGame());
  }).finally(() => joinPort.close());
}

/** With `--json` the command exits at once and cannot serve a port itself, so it asks the gateway for a seat port. */
async function printSeat(options: JoinOptions, fleet: Fleet | undefined): Promise<void> {
  const { gateway, name, room, vs, entry } = options;
  const { server, adminToken } = remoteBoardOf(options) ?? {};
  const wanted = {
    name,
    room,
    vs,
    entry,
    port: true,
    board: fleet && drawFleet(fleet),
    server,
    reply: wordingOf(options),
  };
  const { url, port, match, player } = await takeSeat(gateway, wanted, adminToken);
  say(JSON.stringify({ url, host: hostOf(gateway), port, match, player }));
}

function copiesFor({ server, fire, swap }: JoinOptions, fleet: Fleet): ShotCopies | undefined {
  const mend = swap ? "without --swap" : "with --swap";
  return (
    server &&
    new ShotCopies({
      fleet,
      deliver: deliveryTo({ server, fire, isSwapped: swap, onAway: say }),
      onFault: (sentence) => say(`${sentence} Play goes on.`),
      onSwapped: () => say(`Your server's answers fit your fleet with x and y exchanged. Next time, join ${mend}.`),
    })
  );
}
