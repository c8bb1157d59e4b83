import { basename, resolve } from "node:path";
import { type Description, findPrograms, openProject, type Project, type Verdicts } from "@battleship/programs";
import type { News, Venue, Verdict } from "@battleship/sessions";
import { EXIT, interrupted, orRefuse, Refused } from "../exit.ts";
import { byHand, byStrategy } from "../run/aiming.ts";
import type { FolderPlayer } from "../run/folder-player.ts";
import { onOwnServer } from "../run/own-tcp-server.ts";
import { pairPlayer } from "../run/pair-player.ts";
import { tcpClientPlayer } from "../run/tcp-client-player.ts";
import { Score, verdictOf } from "../score.ts";
import { type Game, playSeries } from "../series.ts";
import { type Attempt, openStrategy, type StrategyOptions } from "../strategy.ts";
import { tellNews } from "../terminal/story.ts";
import { say, sayLines, warn } from "../terminal/text.ts";
import { withVenue } from "../venue.ts";
import { WaitingHint } from "../waiting-hint.ts";
import { withSessions } from "../with-sessions.ts";

interface RunOptions extends Venue, Description, StrategyOptions {
  readonly games: number;
  readonly strategy: string;
  readonly manual?: boolean;
  readonly timeout: number;
  readonly json?: boolean;
}

interface Report extends Verdicts {
  /** CSE 132 gives a match no id. */
  readonly games: { readonly match: string | null; readonly result: Verdict }[];
}

export async function runFolder(folder: string, options: RunOptions, hasAddress: boolean): Promise<void> {
  const stopped = interrupted();
  const clientInput = options.clientInput?.replaceAll("\\n", "\n");
  const description = orRefuse(findPrograms(folder, { ...options, clientInput }));
  const isOnOwnServer = description.tcpServer !== undefined && !(hasAddress && hasPlayer(description));
  if (isOnOwnServer && hasAddress)
    throw new Refused("tcpServer is itself the place to play, so leave out --tcp and --gateway");
  if (options.manual && description.tcpClient)
    throw new Refused("a CSE 132 client picks its own cells, so leave out --manual");
  const strategy = options.manual ? undefined : openStrategy(options.strategy, options);
  const aiming = strategy ? byStrategy(strategy) : byHand();
  const report: Report = { games: [], server: null, client: null };
  let project: Project | undefined;

  async function prepare(): Promise<FolderPlayer> {
    // A strategy that cannot start is refused before the folder's programs are built and tried.
    if (!description.tcpClient) await aiming.newGame();
    project = await build(folder, description, options.timeout * 1000);
    if (!project) return unbuilt(description);
    const player = project.tcpClient ? tcpClientPlayer(project) : await pairPlayer(project, aiming);
    return isOnOwnServer ? onOwnServer(project, player, aiming, options) : player;
  }

  const player = await Promise.race([prepare(), stopped]);
  try {
    // A CSE 132 client whose command has no {name} sends a name of its own, which is kept unless --name is given.
    const hasOwnName = description.tcpClient?.includes("{name}") === false;
    const venue = {
      ...options,
      name: options.name ?? (hasOwnName ? undefined : basename(resolve(folder))),
      onNotice: warn,
    };
    // There is no point in starting a private gateway for a client that has already failed its trial.
    const needsNoGateway = hasAddress || isOnOwnServer || player?.verdicts().client === "failed";
    if (player) await withVenue(venue, needsNoGateway, say, (at) => playGames(player, at, options, report));
  } finally {
    Object.assign(report, player?.verdicts());
    if (options.json) say(JSON.stringify(report));
    else if (report.games.length > 0) say(describeVerdicts(report));
    strategy?.stop();
    await project?.close();
  }
}

/** Stands for programs that could not be built. */
function unbuilt({ server, tcpServer, client, tcpClient }: Description): FolderPlayer {
  return {
    play: async () => undefined,
    verdicts: () => ({ server: server || tcpServer ? "failed" : null, client: client || tcpClient ? "failed" : null }),
  };
}

function hasPlayer({ client, server, tcpClient }: Description): boolean {
  return Boolean(client ?? server ?? tcpClient);
}

async function build(folder: string, description: Description, timeoutMs: number): Promise<Project | undefined> {
  for (const field of ["build", "server", "client", "tcpServer", "tcpClient"] as const)
    if (description[field]) say(`${field}: ${description[field]}`);
  const project = await openProject(folder, description, timeoutMs);
  if (project.ok) return project.value;
  sayLines(project.message);
  return undefined;
}

function playGames(player: FolderPlayer, venue: Venue, { games, manual }: RunOptions, report: Report): Promise<void> {
  const score = new Score(venue);
  const hint = new WaitingHint(venue);

  function tell(news: News): void {
    const isChat = news.type === "lobby" || (news.type === "event" && news.event.type === "chat");
    const line = news.type !== "turn" && (games === 1 || manual || isChat) && tellNews(news);
    if (line) say(line);
  }

  return withSessions(async (open, stopped) => {
    async function play({ label, venue }: Game): Promise<Attempt | undefined> {
      const played = await hint.during((heard) => {
        const onNews = (news: News): void => {
          heard(news);
          tell(news);
        };
        return player.play({ venue, open, stopped, onNews });
      });
      if (stopped.aborted) return undefined;
      if (!played) {
        say(`${label} was not played.`);
        process.exitCode = EXIT.refused;
        return undefined;
      }
      report.games.push({ match: played.view?.id || null, result: verdictOf(played) });
      say(`${label}: ${score.add(played)}`);
      return played.view && !player.hasQuit?.() ? played : undefined;
    }
    await playSeries({ venue, games, stopped, tell: say, play });
    if (games > 1 && score.summary && venue.entry === undefined && !stopped.aborted) say(`${score.summary}.`);
  });
}

function describeVerdicts({ server, client }: Verdicts): string {
  const servers = {
    agrees: "Your server agreed with the truth on every hit and miss; `battleship check http-server` tests the rest.",
    differs: "Your server did not get every hit and miss right.",
    failed: "Your server failed.",
  };
  const clients = {
    understood: "Your client understood its results.",
    unsure: "It is not sure that your client understood its results.",
    failed: "Your client failed.",
  };
  return [server && servers[server], client && clients[client]].filter(Boolean).join(" ");
}
