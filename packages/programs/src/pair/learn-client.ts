import { accept, type Cell, type Refusal, type Result, refuse } from "@battleship/core";
import { PROTOCOL_WORDING } from "@battleship/http/wire";
import { type Replies, repliesIn, replyFor } from "../dialect/replies.ts";
import { learnRequestForm, TELLING_CELLS } from "../dialect/request-form.ts";
import { OTHER_WORDINGS } from "../dialect/usual-wordings.ts";
import { withRecord } from "../folder/board-files.ts";
import { type ClientHabits, type ClientRun, explainMisfire, isShotAt, runClient } from "./run-client.ts";
import type { Stage } from "./stage.ts";
import { type ClientLesson, type ClientTrial, tryReplies } from "./try-replies.ts";

const PROTOCOL_REPLIES = repliesIn(PROTOCOL_WORDING);

/** Has the client fire at two different cells. The bytes that differ show where its request has x and y. */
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

/** Finds replies that the client understands: its own server's, or else one of the usual wordings. */
export async function learnReplies(trial: ClientTrial, ownReplies: Replies | undefined): Promise<ClientLesson> {
  const { layout } = trial;
  const likeliest = ownReplies ?? PROTOCOL_REPLIES;
  const recording = withRecord(layout);
  const others = [...(ownReplies ? [PROTOCOL_REPLIES] : []), ...OTHER_WORDINGS.map(repliesIn)];
  const tries = [
    ...(recording ? [{ layout: recording, replies: likeliest }] : []),
    ...others.map((replies) => ({ layout, replies })),
  ];

  const first = await tryReplies(trial, likeliest);
  // Some clients only print the reply. That counts as understanding for their own server's replies, and sometimes for
  // the protocol's. With any other wording, the client may be printing it because it found no result in it.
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
    // A crash for want of a board file is not what its author needs to hear about, once that file has been supplied.
    const isCured = next.layout === recording && first.traces.hit.didCrash && !latest.traces.hit.didCrash;
    if (!fallback.evidence && (latest.evidence || isCured)) fallback = latest;
  }
  return isEnough(latest) ? latest : { ...fallback, neverExits: latest.neverExits, evidence: undefined };
}
