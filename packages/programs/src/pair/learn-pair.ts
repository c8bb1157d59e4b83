import type { Result } from "@battleship/core";
import { describeReply, type Replies } from "../dialect/replies.ts";
import { describeRequest, USUAL_FORMS } from "../dialect/request-form.ts";
import { type Layout, type Layouts, layoutsOf, withRecord } from "../folder/board-files.ts";
import type { Project } from "../folder/project.ts";
import { learnHabits, learnReplies } from "./learn-client.ts";
import { learnServer, type ServerLesson } from "./learn-server.ts";
import type { ClientHabits } from "./run-client.ts";
import { Stage, sharesPort } from "./stage.ts";
import { FIRST_FLEET } from "./trial-game.ts";
import type { ClientLesson } from "./try-replies.ts";

/** What has been learned about how a 10×10 server and client speak. */
export interface Dialect {
  readonly layout: Layout;
  /** Missing if there is no server, or it does not start. */
  readonly server?: ServerLesson | undefined;
  /** Missing if there is no client, or it fires no shot. */
  readonly client?: (ClientLesson & ClientHabits) | undefined;
}

export type Tell = (sentences: string) => void;

/** Learns the pair's dialect in trial games, and tells what it finds. */
export async function learnPair(project: Project, tell: Tell): Promise<Dialect> {
  const layouts = layoutsOf(project.folder, project.board);
  const { stage, unstarted } = await openingStage(project, layouts);
  if (unstarted) tell(`${unstarted}\nPlay goes on without it.`);
  const hasServer = stage.server !== undefined;

  const { learned, needsRecord } = await recordClient(stage, hasServer);
  if (learned?.ok === false) tell(learned.message);
  const habits = learned?.ok ? learned.value : undefined;
  const form = habits?.form;
  if (form) tell(`Your client fires with ${describeRequest(form)}.`);

  const candidates = layouts.slice(layouts.indexOf(stage.layout)).map((one) => (needsRecord && withRecord(one)) || one);
  const server = hasServer
    ? await learnServer(project, candidates, form ? [form, ...USUAL_FORMS] : USUAL_FORMS)
    : undefined;
  if (server) tell(describeServer(server, form));
  const layout = server?.layout ?? candidates[0] ?? stage.layout;
  if (!habits) return { layout, server };

  const client = await learnReplies({ project, layout, habits, hasServer }, server?.replies);
  tell(describeClient(client, server?.replies));
  return { layout: client.layout, server, client: { ...habits, ...client } };
}

/**
 * Learns the client's request, and then closes the stage. Some clients crash before they fire unless they find an
 * opponent's board to mark, so one that fires no shot is tried again with such a file.
 */
async function recordClient(
  stage: Stage,
  hasServer: boolean,
): Promise<{ learned?: Result<ClientHabits> | undefined; needsRecord?: boolean }> {
  const { project, layout } = stage;
  const learned = await stage.use(async () => {
    if (sharesPort(project)) await stage.stopServer();
    return project.client ? learnHabits(stage) : undefined;
  });
  const recording = learned?.ok === false && learned.code === "misfire" && withRecord(layout);
  if (!recording) return { learned };
  const again = await new Stage(project, recording, FIRST_FLEET).use(async (fresh) => {
    if (hasServer) await fresh.startServerBeside();
    return learnHabits(fresh);
  });
  return again.ok ? { learned: again, needsRecord: true } : { learned };
}

/**
 * A stage with the server running, on the first layout with which it starts. If it starts with none, the stage has
 * the likeliest layout, and `unstarted` says why.
 */
export async function openingStage(
  project: Project,
  layouts: Layouts,
): Promise<{ stage: Stage; unstarted?: string | undefined }> {
  let unstarted: string | undefined;
  for (const layout of layouts) {
    const stage = new Stage(project, layout, FIRST_FLEET);
    const refusal = await stage.startServer();
    if (!refusal) return { stage };
    await stage.scratch.close();
    unstarted ??= refusal.message;
    if (refusal.code !== "ended") break;
  }
  return { stage: new Stage(project, layouts[0], FIRST_FLEET), unstarted };
}

function describeServer({ replies, isSwapped, fault, form }: ServerLesson, clientForm: string | undefined): string {
  if (!replies)
    return `${fault}\nSo its replies to hits and misses could not be learned. The referee holds your fleet, and play goes on.`;
  const sink = replies.sinks.findLast((reply) => reply && reply !== replies.hit);
  const words = `${describeReply(replies.miss)} for a miss, ${describeReply(replies.hit)} for a hit and ${sink ? describeReply(sink) : "nothing more"} for a sink`;
  const lines = [
    form !== clientForm && `Your server takes a shot as ${describeRequest(form)}.`,
    `Your server reads the first number as the ${isSwapped ? "row" : "column"}, and answers ${words}.`,
    fault,
  ];
  return lines.filter(Boolean).join("\n");
}

function describeClient(
  { evidence, sinks, replies, doubt = "", neverExits }: ClientLesson,
  ownReplies: Replies | undefined,
): string {
  const isOwn = replies.hit === ownReplies?.hit;
  const shows = { records: "records", says: "tells apart", repeats: "prints" };
  const wording = isOwn ? "those replies" : `${describeReply(replies.miss)} and ${describeReply(replies.hit)}`;
  const lines = [
    evidence &&
      ownReplies &&
      !isOwn &&
      "Your client does the same for your server's hit as for its miss, which is a bug. For this match it gets other replies.",
    evidence ? `Your client ${shows[evidence]} ${wording}.` : doubt,
    evidence &&
      sinks === "as-hit" &&
      replies.sinks.some((sink) => sink && sink !== replies.hit) &&
      "It does not show when a ship has sunk, which does not affect the match.",
    evidence &&
      sinks === "lost" &&
      "It has a bug: it does not record a shot that sinks a ship as a hit. So for this match, such shots are answered as plain hits.",
    neverExits && "It does not exit after a shot, so it is stopped each time.",
  ];
  return lines.filter(Boolean).join("\n");
}
