import { describeOutcome, landShot, makeBoard, messageOf, randomFleet } from "@battleship/core";
import {
  type Project,
  type RunningProgram,
  Scratch,
  type ServerVerdict,
  startServer,
  worseOf,
} from "@battleship/programs";
import { type News, type Played, shotAtMe, type Venue } from "@battleship/sessions";
import { loadStrategy, playByStrategy } from "../strategy.ts";
import { say, sayLines } from "../terminal/text.ts";
import type { Entrant, Table } from "./entrant.ts";

/**
 * Plays each match on a fresh copy of the folder's own CSE 132 server. The opponent is a bot of ours, which knows its
 * own fleet and so can check every result of a shot at it.
 */
export async function onOwnServer(
  project: Project,
  entrant: Entrant,
  { vs = "hunt", manual }: { readonly vs?: string | undefined; readonly manual?: boolean },
): Promise<Entrant> {
  const choose = await loadStrategy(vs);
  const { timeoutMs } = project;
  let verdict: ServerVerdict = "agrees";

  async function playRival(venue: Venue, { open }: Table, onLife: () => void): Promise<Played> {
    const session = await open({ ...venue, name: vs });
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
    return playByStrategy(session, choose, Math.random, { fleet, onNews });
  }

  async function playOn(program: RunningProgram, port: number, table: Table): Promise<Played | undefined> {
    const venue = { ...table.venue, tcp: { host: "127.0.0.1", port }, vs: undefined, room: undefined };
    let fault: string | undefined;
    const stop = (why: string): Played => {
      fault ??= why;
      program.kill();
      return {};
    };
    // A client that stalls is noticed sooner than this, so the blame falls where it should. A person may take any time.
    const clock = manual
      ? undefined
      : setTimeout(() => stop(`Your server sent nothing for ${(2 * timeoutMs) / 1000} s.`), 2 * timeoutMs);
    const failed = (error: unknown): Played => stop(`Your server could not be played on: ${messageOf(error)}.`);
    const rival = playRival(venue, table, () => clock?.refresh()).catch(failed);
    const played = await entrant.play({ ...table, venue }).catch(failed);
    const hasPlayerLeft = entrant.verdicts().client === "failed" || entrant.hasQuit?.();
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
      const scratch = new Scratch(project.folder);
      try {
        const started = await startServer(scratch, {
          command: project.tcpServer ?? "",
          fixedPort: project.serverPort,
          timeoutMs,
        });
        if (started.ok) return await playOn(started.value.program, started.value.port, table);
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
