import { describeReply, type Replies } from "../dialect/replies.ts";
import { type Evidence, evidenceIn, judgeSink } from "../dialect/understanding.ts";
import type { Layout } from "../folder/board-files.ts";
import type { Project } from "../folder/project.ts";
import type { ClientHabits } from "./run-client.ts";
import { Stage } from "./stage.ts";
import { type ClientTrace, traceClient } from "./trace-client.ts";
import { FIRST_FLEET } from "./trial-game.ts";

/** The setting in which a client is run. */
export interface ClientTrial {
  readonly project: Project;
  readonly layout: Layout;
  readonly habits: ClientHabits;
  /** Some clients need their own server beside them. */
  readonly hasServer: boolean;
}

export interface ClientLesson {
  readonly layout: Layout;
  readonly replies: Replies;
  /** What it did with each reply. It is given a sink only once it has told a hit from a miss. */
  readonly traces: { readonly miss: ClientTrace; readonly hit: ClientTrace; readonly sink?: ClientTrace };
  /** Missing if nothing shows that it tells a hit from a miss. */
  readonly evidence?: Evidence | undefined;
  readonly sinks?: ReturnType<typeof judgeSink>;
  readonly neverExits: boolean;
  /** Whether it hung before it fired. Another wording could not help with that. */
  readonly isStuck?: boolean;
  /** Whether it crashes after every shot, once it has recorded the result. */
  readonly crashes?: boolean;
  /** What to tell its author, with its last output, if it turns out to understand no replies. */
  readonly doubt?: string;
}

/** Runs the client once, on a fresh stage, and answers its shot with this reply. */
export function traceReply({ project, layout, habits, hasServer }: ClientTrial, reply: string): Promise<ClientTrace> {
  return new Stage(project, layout, FIRST_FLEET).use(async (stage) => {
    if (hasServer) await stage.startServerBeside();
    return traceClient(stage, habits, reply);
  });
}

/** Finds out whether the client tells these replies apart. With `wanted`, only marks in a board file count. */
export async function tryReplies(trial: ClientTrial, replies: Replies, wanted?: "records"): Promise<ClientLesson> {
  const { project, layout, habits } = trial;
  let neverExits = habits.neverExits ?? false;
  async function trace(reply: string): Promise<ClientTrace> {
    const traced = await traceReply({ ...trial, habits: { ...habits, neverExits } }, reply);
    neverExits ||= traced.run.didHang;
    return traced;
  }
  const hasFixedPort = project.clientPort !== undefined || project.serverPort !== undefined;
  const traceBoth = async (a: string, b: string): Promise<[ClientTrace, ClientTrace]> =>
    hasFixedPort ? [await trace(a), await trace(b)] : Promise.all([trace(a), trace(b)]);

  const pair = await traceBoth(replies.miss, replies.hit);
  // Some clients keep no file, and pass the result to their own server. Its page then counts as their record.
  const onPage = (traced: ClientTrace): ClientTrace => ({ ...traced, recorded: traced.page });
  const isOnPage =
    evidenceIn(pair[0], ...pair) !== "records" &&
    pair.every(({ page, didCrash }) => page.length > 0 && !didCrash) &&
    evidenceIn(onPage(pair[0]), onPage(pair[0]), onPage(pair[1])) === "records";
  const seen = (traced: ClientTrace): ClientTrace => (isOnPage ? onPage(traced) : traced);
  const [miss, hit] = [seen(pair[0]), seen(pair[1])];
  const shown = hit.didCrash || !miss.didCrash ? hit : miss;
  const given = `${describeReply(replies.miss)} and ${describeReply(replies.hit)}`;
  const doubt = shown.run.program.explain(
    `Nothing that your client writes or says in its own words shows that it tells a miss from a hit, as ${given} or in another usual wording.`,
  );
  const isStuck = [miss, hit].some(({ run }) => run.didHang && !run.didFire);
  const unproven = { layout, replies, doubt, isStuck, traces: { miss, hit } };
  const sign = evidenceIn(miss, miss, hit);
  if (isStuck || !sign || (wanted && sign !== wanted)) return { ...unproven, neverExits };

  const [again, sink] = await traceBoth(replies.miss, replies.sinks.findLast(Boolean) ?? replies.hit);
  const evidence = evidenceIn(miss, seen(again), hit);
  if (!evidence) return { ...unproven, neverExits };
  const sinks = judgeSink(evidence, miss, hit, seen(sink));
  const isLastLost = replies.last && judgeSink(evidence, miss, hit, seen(await trace(replies.last))) === "lost";
  return {
    layout,
    // If it loses a sink or the last hit, it will get a plain hit's reply instead, and so at least record the hit.
    replies: { ...replies, sinks: sinks === "lost" ? [] : replies.sinks, last: isLastLost ? undefined : replies.last },
    traces: { miss, hit, sink: seen(sink) },
    neverExits,
    doubt,
    evidence,
    sinks,
    crashes: miss.didCrash && hit.didCrash,
  };
}
