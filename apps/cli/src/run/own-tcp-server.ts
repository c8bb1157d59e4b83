import { describeOutcome, landShot, makeBoard, messageOf, randomFleet, seededRandom } from "@battleship/core";
import {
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
import type { Entrant, Table } from "./entrant.ts";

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
  entrant: Entrant,
  aiming: Aiming,
  options: StrategyOptions & Pick<Venue, "vs">,
): Entrant {
  const { vs = "hunt" } = options;
  const strategy = openStrategy(vs, options);
  const { timeoutMs } = project;
  // A client or a strategy that stalls is noticed sooner than this, so the blame falls where it should.
  const patienceMs = 2 * timeoutMs + Math.max(aiming.longestMs, strategy.longestMs);
  let verdict: ServerVerdict = "agrees";

  async function playRival(
    venue: Venue,
    { open }: Table,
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
      const [said, real] = [shot, truth].map((outcome) => describeOutcome(session.rules, outcome));
      if (!told.has(isSink))
        say(`Your server said "${said}" to the shot at ${shot.col} ${shot.row}, where the truth is "${real}".`);
      told.add(isSink);
    };
    return playByStrategy(session, choose, seededRandom(seed), { fleet, onNews });
  }

  async function playOn(program: RunningProgram, port: number, table: Table, bot: Rival): Promise<Attempt | undefined> {
    const venue = { ...table.venue, tcp: { host: "127.0.0.1", port }, vs: undefined, room: undefined };
    let fault: string | undefined;
    const stop = (why: string): Attempt => {
      fault ??= why;
      program.kill();
      return {};
    };
    // A person may take any time.
    const clock = aiming.isByHand
      ? undefined
      : setTimeout(() => stop(`Your server sent nothing for ${patienceMs / 1000} s.`), patienceMs);
    const failed = (error: unknown): Attempt => {
      // A strategy that cannot be started again is no fault of the server's.
      if (error instanceof Refused) throw error;
      return stop(`Your server could not be played on: ${messageOf(error)}.`);
    };
    let rivalFault: string | undefined;
    const rival = playRival(venue, table, bot, () => clock?.refresh()).then((attempt) => {
      rivalFault = attempt.fault;
      if (!rivalFault) return;
      say(`The opponent's strategy ${rivalFault}`);
      // Some servers would keep the other player waiting for ever.
      program.kill();
    }, failed);
    const played = await entrant.play({ ...table, venue }).catch(failed);
    const hasPlayerLeft = entrant.verdicts().client === "failed" || entrant.hasQuit?.() || played?.fault || rivalFault;
    if (played?.view?.ended) await rival;
    else if (!hasPlayerLeft) fault ??= "Your server closed before anyone had won.";
    clearTimeout(clock);
    if (fault && !table.stopped.aborted) {
      verdict = "failed";
      await program.stop();
      sayLines(program.explain(`${fault} See battleship check tcp-server.`));
    }
    return played?.view && played;
  }

  return {
    ...entrant,
    async play(table) {
      const seed = drawSeed();
      const bot = { choose: await strategy.newGame(seed), seed };
      const scratch = new Scratch(project.folder);
      try {
        const started = await startServer(scratch, {
          command: project.tcpServer ?? "",
          fixedPort: project.serverPort,
          timeoutMs,
        });
        if (started.ok) return await playOn(started.value.program, started.value.port, table, bot);
        verdict = "failed";
        sayLines(started.message);
        return undefined;
      } finally {
        await scratch.close();
      }
    },
    verdicts: () => ({ ...entrant.verdicts(), server: verdict }),
  };
}
