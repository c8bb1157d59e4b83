import { on } from "node:events";
import { createServer, type Server, type Socket } from "node:net";
import { messageOf, ofPlayer } from "@battleship/core";
import { type ClientVerdict, type Project, type RunningProgram, Scratch, within } from "@battleship/programs";
import {
  isEnding,
  type News,
  type Played,
  readHello,
  relayTcpClient,
  resultOf,
  tcpVenueOf,
} from "@battleship/sessions";
import { listen } from "@battleship/sockets";
import type { Hello } from "@battleship/tcp/wire";
import { concatMap, filter, from, race, Subject, takeUntil, tap, timer } from "rxjs";
import { say, sayLines } from "../terminal/text.ts";
import type { FolderPlayer, MatchSetup } from "./folder-player.ts";

const HOST = "127.0.0.1";
const BUSY = "Your client dials that port, so the gateway or server must have another.";
/** The time for a client's last chat after the end, before it is stopped. */
const FAREWELL_MS = 1000;

/** Runs a CSE 132 client once for each match. It dials a port of ours, so that we see how its match goes. */
export function tcpClientPlayer(project: Project): FolderPlayer {
  let verdict: ClientVerdict = "unsure";
  let hasToldOfStop = false;

  function fail(program: RunningProgram, fault: string): void {
    verdict = "failed";
    sayLines(program.explain(fault));
  }

  async function follow(program: RunningProgram, socket: Socket, hello: Hello, setup: MatchSetup): Promise<Played> {
    let played: Played = {};
    let clock: NodeJS.Timeout | undefined;
    let isLate = false;
    const heard = new Subject<News>();
    const farewell = heard.pipe(
      filter(isEnding),
      concatMap(() => race(from(program.exited), timer(FAREWELL_MS))),
    );

    function hear(news: News): void {
      setup.onNews(news);
      if (news.type === "lobby") return;
      played = { view: news.view, me: news.me };
      if (news.type === "event" && news.event.type === "chat") return;
      clearTimeout(clock);
      // A client that crashes may leave its socket open, and most servers would wait for ever.
      if (news.type === "turn" && news.view.turn === news.me)
        clock = setTimeout(() => {
          isLate = true;
          program.kill();
        }, project.timeoutMs);
    }

    await relayTcpClient(socket, hello, await tcpVenueOf(setup.venue), setup.venue)
      .pipe(
        tap((news) => heard.next(news)),
        takeUntil(farewell),
      )
      .forEach(hear)
      .finally(() => clearTimeout(clock));

    const { view, me } = played;
    const hasLeft = !socket.readable;
    const isSunk = view?.ended?.reason === "sunk";
    if (isSunk && verdict === "unsure") verdict = "understood";
    if (isLate) fail(program, `Your client made no move within ${project.timeoutMs / 1000} s, and was stopped.`);
    else if (!isSunk && (resultOf(played) === "lost" || (hasLeft && !view?.ended))) {
      await program.endsWithin(FAREWELL_MS);
      fail(program, "Your client did not play its match to the end.");
    } else if (isSunk && !hasToldOfStop) {
      // A client that exits closes its connection a moment before its exit is known.
      if (hasLeft) await program.endsWithin(FAREWELL_MS);
      hasToldOfStop = !program.hasExited;
      if (hasToldOfStop) say("Your client does not exit after its match, so it is stopped each time.");
    }
    const wasted = view && me ? ofPlayer(view.wasted, me) : 0;
    if (wasted > 0)
      say(`Your client wasted ${wasted} of its shots, on cells that were off the board or already fired on.`);
    return played;
  }

  return {
    async play(setup) {
      const reception = createServer({ noDelay: true }, (socket) => socket.on("error", socket.destroy));
      const port = await listen(reception, project.clientPort ?? 0, HOST, BUSY);
      const scratch = new Scratch(project.folder);
      try {
        const values = { name: setup.venue.name ?? "", host: HOST, port };
        const program = scratch.start(project.tcpClient ?? "", values, project.clientInput);
        const arrival = await awaitHello(reception, program, project.timeoutMs);
        if (typeof arrival !== "string") return await follow(program, arrival.socket, arrival.hello, setup);
        fail(program, arrival);
        return undefined;
      } finally {
        reception.close();
        await scratch.close();
      }
    },
    verdicts: () => ({ server: null, client: verdict }),
  };
}

/** Gives the client's connection, or a sentence that says why there is none. */
async function awaitHello(
  reception: Server,
  program: RunningProgram,
  timeoutMs: number,
): Promise<{ socket: Socket; hello: Hello } | string> {
  const giveUp = new AbortController();
  const { signal } = giveUp;
  void within(timeoutMs, program.exited).then(() => giveUp.abort());
  let hasConnected = false;
  try {
    for await (const [socket] of on(reception, "connection", { signal })) {
      hasConnected = true;
      const hello = await readHello(socket, signal);
      if (hello) return { socket, hello };
    }
  } catch (error) {
    if (!signal.aborted) return `Your client's hello is wrong: ${messageOf(error)}. See battleship check tcp-client.`;
  }
  const when = program.hasExited ? "before it ended" : `within ${timeoutMs / 1000} s`;
  if (hasConnected) return `Your client sent no whole hello ${when}. See battleship check tcp-client.`;
  return `Your client did not connect ${when}. If it has a port of its own, give that as clientPort.`;
}
