import { accept, type Cell, type Refusal, type Result, refuse } from "@battleship/core";
import { PROTOCOL_WORDING } from "@battleship/http/wire";
import { describeReply, type Replies, repliesIn, replyFor } from "../dialect/replies.ts";
import { learnRequestForm, TELLING_CELLS } from "../dialect/request-form.ts";
import { type Evidence, evidenceIn, judgeSink } from "../dialect/understanding.ts";
import { OTHER_WORDINGS } from "../dialect/usual-wordings.ts";
import { type Layout, withRecord } from "../folder/board-files.ts";
import type { Project } from "../folder/project.ts";
import { FIRST_FLEET } from "./learn-server.ts";
import { type ClientHabits, type ClientRun, explainMisfire, isShotAt, runClient } from "./run-client.ts";
import { Stage, sharesPort } from "./stage.ts";
import { type ClientTrace, traceClient } from "./trace-client.ts";

const PROTOCOL_REPLIES = repliesIn(PROTOCOL_WORDING);

/** Runs the client at two cells. The bytes that differ give its request. */
export async function learnHabits(stage: Stage): Promise<Result<ClientHabits, "misfire" | "hung">> {
  const fire = (cell: Cell, neverExits: boolean): Promise<ClientRun> =>
    runClient(stage, cell, { neverExits, isUnknown: true }, async () =>
      replyFor(PROTOCOL_REPLIES, cell, { result: "miss" }),
    );
  const misfire = (run: ClientRun, cell: Cell): Refusal<"misfire" | "hung"> =>
    refuse(run.didHang ? "hung" : "misfire", explainMisfire(run, stage, cell));
  const [here, there] = TELLING_CELLS;
  const first = await fire(here, false);
  if (!first.didFire) return misfire(first, here);
  const second = await fire(there, first.didHang);
  const form = first.requests.map((text, index) => learnRequestForm(text, second.requests[index] ?? "")).find(Boolean);
  // A request with something random in it has no fixed form, and its shot can still be found.
  const isFindable = second.requests.some((text) => isShotAt(text, there));
  return form || isFindable ? accept({ form, neverExits: first.didHang }) : misfire(second, there);
}

export interface ClientLesson {
  readonly layout: Layout;
  readonly replies: Replies;
  /** Missing if nothing shows that it tells a hit from a miss. */
  readonly evidence?: Evidence | undefined;
  readonly sinks?: ReturnType<typeof judgeSink>;
  readonly neverExits: boolean;
  /** Whether it hung before it fired. Another wording could not help with that. */
  readonly isStuck?: boolean;
  /** Whether it crashes after every shot, once it has recorded the result. */
  readonly crashes?: boolean;
  /** What it did with the first replies that it was tried with, if it understood none. */
  readonly doubt?: string;
}

export interface ClientTrial {
  readonly project: Project;
  readonly layout: Layout;
  readonly habits: ClientHabits;
  /** Some clients need their own server beside them. */
  readonly hasServer: boolean;
  readonly ownReplies: Replies | undefined;
}

/** Finds replies that the client understands: its own server's, or else one of the usual wordings. */
export async function learnReplies(trial: ClientTrial): Promise<ClientLesson> {
  const { layout, ownReplies } = trial;
  const likeliest = ownReplies ?? PROTOCOL_REPLIES;
  const recording = withRecord(layout);
  const others = [...(ownReplies ? [PROTOCOL_REPLIES] : []), ...OTHER_WORDINGS.map(repliesIn)];
  const tries = [
    ...(recording ? [{ layout: recording, replies: likeliest }] : []),
    ...others.map((replies) => ({ layout, replies })),
  ];

  const first = await tryReplies(trial, likeliest);
  // Repeating a reply is all that some clients do, and their own server's must be what they are meant to repeat.
  // With a stranger's, it may as well be that the client has found no result in it.
  const isProtocolFair = recording !== undefined && (ownReplies !== undefined || !trial.project.server);
  const mayRepeat = ({ hit }: Replies): boolean =>
    hit === ownReplies?.hit || (hit === PROTOCOL_REPLIES.hit && isProtocolFair);
  const isEnough = ({ evidence, replies }: ClientLesson): boolean =>
    evidence === "repeats" ? mayRepeat(replies) : !!evidence;
  let latest = first;
  let fallback = first;
  for (const next of tries) {
    if (isEnough(latest) || latest.isStuck) break;
    const habits = { ...trial.habits, neverExits: latest.neverExits };
    latest = await tryReplies({ ...trial, layout: next.layout, habits }, next.replies);
    if (!fallback.evidence && latest.evidence) fallback = latest;
  }
  return isEnough(latest) ? latest : { ...fallback, neverExits: latest.neverExits, evidence: undefined };
}

async function tryReplies(
  { project, layout, habits, hasServer }: ClientTrial,
  replies: Replies,
): Promise<ClientLesson> {
  let neverExits = habits.neverExits ?? false;
  const trace = (reply: string): Promise<ClientTrace> =>
    new Stage(project, layout, FIRST_FLEET).use(async (stage) => {
      if (hasServer && !sharesPort(project)) await stage.startServer();
      const traced = await traceClient(stage, { ...habits, neverExits }, reply);
      neverExits ||= traced.run.didHang;
      return traced;
    });
  const hasFixedPort = project.clientPort !== undefined || project.serverPort !== undefined;
  const traceBoth = async (a: string, b: string): Promise<[ClientTrace, ClientTrace]> =>
    hasFixedPort ? [await trace(a), await trace(b)] : Promise.all([trace(a), trace(b)]);

  const pair = await traceBoth(replies.miss, replies.hit);
  // The server's page stands for the client's record, where the client shows nothing by itself.
  const isOnPage = !evidenceIn(pair[0], ...pair) && pair.every(({ page, didCrash }) => page.length > 0 && !didCrash);
  const seen = (traced: ClientTrace): ClientTrace => (isOnPage ? { ...traced, recorded: traced.page } : traced);
  const [miss, hit] = [seen(pair[0]), seen(pair[1])];
  const shown = hit.didCrash || !miss.didCrash ? hit : miss;
  const given = `${describeReply(replies.miss)} and ${describeReply(replies.hit)}`;
  const doubt = shown.run.program.explain(
    `Nothing that your client writes or says in its own words shows that it tells a miss from a hit, as ${given} or in another usual wording.`,
  );
  const isStuck = [miss, hit].some(({ run }) => run.didHang && !run.didFire);
  if (isStuck || !evidenceIn(miss, miss, hit)) return { layout, replies, neverExits, doubt, isStuck };

  const [again, sink] = await traceBoth(replies.miss, replies.sinks.findLast(Boolean) ?? replies.hit);
  const evidence = evidenceIn(miss, seen(again), hit);
  if (!evidence) return { layout, replies, neverExits, doubt };
  const sinks = judgeSink(evidence, miss, hit, seen(sink));
  const isLastLost = replies.last && judgeSink(evidence, miss, hit, seen(await trace(replies.last))) === "lost";
  return {
    layout,
    // What it would lose is told in the plainer words, so that it is at least recorded as a hit.
    replies: { ...replies, sinks: sinks === "lost" ? [] : replies.sinks, last: isLastLost ? undefined : replies.last },
    neverExits,
    doubt,
    evidence,
    sinks,
    crashes: miss.didCrash && hit.didCrash,
  };
}
