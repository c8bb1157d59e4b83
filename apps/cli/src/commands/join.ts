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
import { Door } from "@battleship/sessions/door";
import { orRefuse } from "../exit.ts";
import { checkJoinOptions, type JoinOptions, remoteBoardOf, wordingOf } from "../join-options.ts";
import { Score } from "../score.ts";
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
  const door = new Door(wordingOf(options), (error) => warn(messageOf(error)));
  const port = await door.listen(listen);
  const host = ["0.0.0.0", "::"].includes(listen.host) ? "127.0.0.1" : listen.host;
  const copies = ownFleet && copiesFor(options, ownFleet);
  const score = new Score();
  let session: Session | undefined;

  function greet(): void {
    say(`Fire with your own client at host ${host}, port ${port}. For example: battleship client ${host} ${port} 5 7`);
    say("A line that you type here is chat. Ctrl-C resigns.");
    createInterface({ input: process.stdin })
      .on("error", () => {})
      .on("line", (line) => line.trim() && session?.say(line).catch((error) => warn(`not said: ${messageOf(error)}`)));
  }

  async function sumUp(played: Played, game: number): Promise<void> {
    const line = score.add(played);
    if (games > 1) say(`Game ${game} of ${games}: ${line}`);
    else if (!played.view?.ended) say(describeEnd(played.view));
    if (game < games) return;
    if (games > 1) say(`${score.summary}.`);
    const lastShot = within(LINGER_MS, door.toldOfLastEnd);
    if (copies) await within(LINGER_MS, copies.settled()).then(() => say(describeTally(copies.tally)));
    await lastShot;
  }

  async function play(current: Session, game: number, stopped: AbortSignal): Promise<void> {
    requireClassic(current);
    const fleet = ownFleet ?? randomFleet(CLASSIC, Math.random);
    const story = new SeatStory();
    let summing: Promise<void> | undefined;
    const onNews = (news: News): void => {
      door.hear(news);
      story.tell(news);
      const shot = shotAtMe(news);
      if (shot) copies?.add(shot);
      if (news.type === "event" && isEnding(news) && !stopped.aborted) summing = sumUp(news, game);
    };
    const playing = playMatch(current, { fleet, onNews, lingerMs: game === games ? LINGER_MS : 0 });
    door.admit(current, game === games);
    const seated = current.seated().then((url) => {
      if (game === 1) greet();
      story.begin(url, fleet);
    });
    const [played] = await Promise.all([playing, seated]);
    if (!stopped.aborted) await (summing ?? sumUp(played, game));
  }

  await withSessions(async (open, stopped) => {
    for (let game = 1; game <= games && !stopped.aborted; game++) {
      session = await open({ ...options, onNotice: say }, remoteBoardOf(options));
      await play(session, game, stopped);
    }
  });
}

/** It exits at once, so the port must be the gateway's. */
async function printSeat(options: JoinOptions, fleet: Fleet | undefined): Promise<void> {
  const { gateway, name, room, vs } = options;
  const { server, adminToken } = remoteBoardOf(options) ?? {};
  const wanted = { name, room, vs, port: true, board: fleet && drawFleet(fleet), server, reply: wordingOf(options) };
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
