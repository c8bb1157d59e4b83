import { landShot, makeBoard, messageOf, randomFleet, seededRandom } from "@battleship/core";
import {
  describeWrongAnswer,
  type Project,
  type RunningProgram,
  Scratch,
  type ServerVerdict,
  startServer,
  worseOf,
} from "@battleship/programs";
import { type News, shotAtMe, type Venue } from "@battleship/sessions";
import { Refused } from "../exit.ts";
import type { Chooser } from "../strategies/strategist.ts";
import {
  type Attempt,
  drawSeed,
  openStrategy,
  playByStrategy,
  publicNameOf,
  type StrategyOptions,
} from "../strategy.ts";
import { say, sayLines } from "../terminal/text.ts";
import type { Aiming } from "./aiming.ts";
import type { FolderPlayer, MatchSetup } from "./folder-player.ts";

interface Rival {
  readonly choose: Chooser;
  readonly seed: number;
}

/**
 * Plays each match on a fresh copy of the folder's own CSE 132 server. The opponent is a bot of ours, which knows its
 * own fleet and so can check every result of a shot at it.
 */
export function onOwnServer(
  project: Project,
  player: FolderPlayer,
  aiming: Aiming,
  options: StrategyOptions & Pick<Venue, "vs">,
): FolderPlayer {
  const { vs = "hunt" } = options;
  const strategy = openStrategy(vs, options);
  const { timeoutMs } = project;
  // This is longer than the limits on the client and the strategies, so that the server is not blamed when they stall.
  const patienceMs = 2 * timeoutMs + Math.max(aiming.longestMs, strategy.longestMs);
  let verdict: ServerVerdict = "agrees";

  async function playRival(
    venue: Venue,
    { open }: MatchSetup,
    { choose, seed }: Rival,
    onLife: () => void,
  ): Promise<Attempt> {
    const session = await open({ ...venue, name: publicNameOf(vs) });
    const fleet = randomFleet(session.rules, Math.random);
    const board = makeBoard(session.rules);
    const told = new Set<boolean>();
    const onNews = (news: News): void => {
      onLife();
      const shot = shotAtMe(news);
      const truth = shot && landShot(board, fleet, shot);
      if (!truth || truth.result === shot.result) return;
      const isSink = truth.result !== "miss" && shot.result !== "miss";
      if (!isSink) verdict = worseOf(verdict, "differs");
      if (!told.has(isSink)) say(describeWrongAnswer(session.rules, shot, truth));
      told.add(isSink);
    };
    return playByStrategy(session, choose, seededRandom(seed), { fleet, onNews });
  }

  async function playOn(
    program: RunningProgram,
    port: number,
    setup: MatchSetup,
    bot: Rival,
  ): Promise<Attempt | undefined> {
    const venue = { ...setup.venue, tcp: { host: "127.0.0.1", port }, vs: undefined, room: undefined };
    let fault: string | undefined;
    const stop = (why: string): Attempt => {
      fault ??= why;
      program.kill();
      return {};
    };
    // A person who picks the cells may think for any length of time, so then the server's silence shows nothing.
    const clock = aiming.isByHand
      ? undefined
      : setTimeout(() => stop(`Your server sent nothing for ${patienceMs / 1000} s.`), patienceMs);
    const failed = (error: unknown): Attempt => {
      // A strategy that cannot be started again is no fault of the server's.
      if (error instanceof Refused) throw error;
      return stop(`Your server could not be played on: ${messageOf(error)}.`);
    };
    let rivalFault: string | undefined;
    const rival = playRival(venue, setup, bot, () => clock?.refresh()).then((attempt) => {
      rivalFault = attempt.fault;
      if (!rivalFault) return;
      say(`The opponent's strategy ${rivalFault}`);
      // Some servers would keep the other player waiting for ever.
      program.kill();
    }, failed);
    const played = await player.play({ ...setup, venue }).catch(failed);
    const hasPlayerLeft = player.verdicts().client === "failed" || player.hasQuit?.() || played?.fault || rivalFault;
    if (played?.view?.ended) await rival;
    else if (!hasPlayerLeft) fault ??= "Your server closed before anyone had won.";
    clearTimeout(clock);
    if (fault && !setup.stopped.aborted) {
      verdict = "failed";
      await program.stop();
      sayLines(program.explain(`${fault} See battleship check tcp-server.`));
    }
    return played?.view && played;
  }

  return {
    ...player,
    async play(setup) {
      const seed = drawSeed();
      const bot = { choose: await strategy.newGame(seed), seed };
      const scratch = new Scratch(project.folder);
      try {
        const started = await startServer(scratch, {
          command: project.tcpServer ?? "",
          fixedPort: project.serverPort,
          timeoutMs,
        });
        if (started.ok) return await playOn(started.value.program, started.value.port, setup, bot);
        verdict = "failed";
        sayLines(started.message);
        return undefined;
      } finally {
        await scratch.close();
      }
    },
    verdicts: () => ({ ...player.verdicts(), server: verdict }),
  };
}
